import path from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';

/** The official client, on `aip mcp`. The caller closes it. */
export async function mcpOn({ env, cwd }, ...flags) {
  const client = new Client({ name: 'test', version: '1' });
  const args = [path.resolve('dist/lib/aip.js'), 'mcp', ...flags];
  await client.connect(new StdioClientTransport({ command: process.execPath, args, env, cwd }));
  async function call(name, input) {
    const { content, isError } = await client.callTool({ name, arguments: input });
    return { ...JSON.parse(content[0].text), isError };
  }
  /** Sends what a reply said to send, with its blanks filled in. */
  const follow = ({ next }, blanks) => call(next.tool, { ...next.arguments, ...blanks });
  return { client, call, follow };
}
