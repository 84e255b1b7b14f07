import { onTestFinished } from 'vitest';
import { mcpOn } from './mcp-client.ts';

/** An agent's connection to `aip mcp` on a machine, for one test. */
export async function connect(box, ...flags) {
  const connection = await mcpOn(box, ...flags);
  onTestFinished(() => connection.client.close());
  return connection;
}
