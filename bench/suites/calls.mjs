// A whole run of billing-support, through each interface.
import { embeddedRow, freshServer } from '../support/backend.mjs';
import { median, ms, rate, whole } from '../support/measure.mjs';
import { AIP, node, ROOT } from '../support/product.mjs';
import { BILLING, CALM, startBody, wholeRun } from '../support/workloads.mjs';

/** @param {import('../support/backend.mjs').Options} options */
export default async function* calls(options) {
  const { call, env, peakMemory } = await freshServer(options);
  node(env, AIP, 'publish', BILLING);
  // The JVM takes much longer than Node to compile its hot paths.
  await rate(32, options.neo4j ? 120 : 3, () => wholeRun(call));
  yield { work: 'HTTP, 32 clients', result: `${whole(await rate(32, 4, () => wholeRun(call)))} runs/s` };
  yield embeddedRow(
    options,
    "The server's peak memory under that load",
    peakMemory(),
    150,
    (size) => `${whole(size)} MB`,
  );
  yield { work: 'A whole run by HTTP, one client', result: ms(await median(300, () => wholeRun(call))) };

  /** @type {typeof import('../../lib/client/index.ts')} */
  const { Client } = await import(`${ROOT}/dist/lib/index.js`);
  const client = new Client({ env });
  /** @type {import('../../lib/client/index.ts').RunOptions} */
  const answering = { onPause: ({ paused }) => (paused === 'decision' ? CALM : { reply: 'No.' }) };
  for (const [where, target] of /** @type {const} */ ([
    ['served', 'billing-support'],
    ['a folder', BILLING],
  ])) {
    yield {
      work: `A whole run by the SDK, ${where}`,
      result: ms(await median(100, () => client.run(target, startBody().input, answering))),
    };
  }
}
