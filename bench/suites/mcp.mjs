// `aip mcp` under the official client, with a server behind it.
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { freshServer } from '../support/backend.mjs';
import { inTurns, median, ms, ratioRow, timed } from '../support/measure.mjs';
import { AIP, afterSuite, node } from '../support/product.mjs';
import { BILLING, CALM, startBody } from '../support/workloads.mjs';

/** @param {NodeJS.ProcessEnv} env */
async function connect(env) {
  const client = new Client({ name: 'bench', version: '1' });
  const variables = /** @type {Record<string, string>} */ (env);
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [AIP, 'mcp'], env: variables, cwd: env.HOME }),
  );
  await client.listTools();
  return client;
}

/** @param {import('../support/backend.mjs').Options} options */
export default async function* mcp(options) {
  const { env } = await freshServer(options);
  node(env, AIP, 'publish', BILLING);

  async function startUp() {
    const began = performance.now();
    const started = await connect(env);
    const took = performance.now() - began;
    await started.close();
    return took;
  }
  const times = await inTurns(15, startUp, () => timed(() => node(env, '-e', '0')));
  yield { ...ratioRow('Start to the list of tools', ...times, 0), target: undefined };

  const client = await connect(env);
  afterSuite(() => client.close());
  /**
   * @param {string} name
   * @param {Record<string, unknown>} input
   * @returns {Promise<ReturnType<typeof JSON.parse>>}
   */
  async function call(name, input) {
    const { isError, structuredContent } = await client.callTool({ name, arguments: input });
    if (isError) throw new Error(`${name}: ${JSON.stringify(structuredContent)}`);
    return structuredContent;
  }
  /** @param {object[]} answers */
  async function run(...answers) {
    let reply = await call('start_run', { procedure: 'billing-support', input: startBody().input });
    for (const answer of answers) reply = await call('resume_run', { ...reply.next.arguments, answer });
    if (!reply.done) throw new Error(`The run did not end: ${JSON.stringify(reply)}`);
  }

  yield {
    work: 'search_procedures',
    result: ms(await median(200, () => call('search_procedures', { query: 'refund' }))),
  };
  yield {
    work: 'A run of a decision and a task, in three calls',
    result: ms(await median(100, () => run(CALM, { reply: 'It is refunded.' }))),
  };
  yield {
    work: 'A run of a decision and a Node script, in two calls',
    result: ms(await median(25, () => run({ ...CALM, tone: 'angry' }))),
  };
}
