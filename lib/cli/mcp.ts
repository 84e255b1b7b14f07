import { setMaxListeners } from 'node:events';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { Client } from '../client/index.ts';
import { mcpServer } from '../mcp/server.ts';
import { tell } from './output.ts';
import { stopSignals } from './signals.ts';

export interface McpFlags {
  server?: string;
  workdir?: string;
  wait: number;
}

/** When the agent hangs up, the process stays for its running scripts, so that their results are recorded. */
export function serveMcp({ server, workdir, wait }: McpFlags): void {
  const client = new Client({ server });
  const { first: signal } = stopSignals();
  setMaxListeners(0, signal);
  const serving = serveStdio(() => mcpServer(client, { waitSeconds: wait, workdir, signal }), {
    onerror: (error) => tell(`aip mcp: ${error.message}`),
  });
  signal.addEventListener('abort', () => serving.close());
}
