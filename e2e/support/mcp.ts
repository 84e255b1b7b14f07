import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { onTestFinished } from 'vitest';
import { packagePath } from '../../lib/host/package.ts';

/** An agent's connection to `aip mcp` on a machine. */
export async function connect(box, ...flags) {
  const client = new Client({ name: 'test', version: '1' });
  const args = [packagePath('dist/lib/aip.js'), 'mcp', ...flags];
  await client.connect(new StdioClientTransport({ command: process.execPath, args, env: box.env, cwd: box.cwd }));
  onTestFinished(() => client.close());
  async function call(name, input) {
    const { content, isError } = await client.callTool({ name, arguments: input });
    return { ...JSON.parse(content[0].text), isError };
  }
  /** Sends what a reply said to send, with its blanks filled in. */
  const follow = ({ next }, blanks) => call(next.tool, { ...next.arguments, ...blanks });
  return { client, call, follow };
}
