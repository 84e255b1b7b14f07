// Whole processes, beside the least that Node can do.
import { freshServer } from '../support/backend.mjs';
import { inTurns, ratioRow, timed } from '../support/measure.mjs';
import { AIP, node, scratch, startServer } from '../support/product.mjs';
import { BILLING, CALM, startBody } from '../support/workloads.mjs';

const TURNS = 25;

/** @param {import('../support/backend.mjs').Options} options */
export default async function* commands(options) {
  const { env } = await freshServer(options);
  /** @param {string[]} args */
  const aip = (...args) => node(env, AIP, ...args);
  aip('publish', BILLING);

  /** @param {() => Promise<number>} turn */
  const beside = (turn) => inTurns(TURNS, turn, () => timed(() => node(env, '-e', '0')));
  const start = () => JSON.parse(aip('run', 'billing-support', '--input', JSON.stringify(startBody().input))).run_id;
  const resume = () => {
    const id = start();
    return timed(() => aip('resume', id, '--input', JSON.stringify(CALM)));
  };

  yield ratioRow('aip search, against node -e 0', ...(await beside(() => timed(() => aip('search', 'refund')))), 2);
  yield ratioRow('aip resume, against node -e 0', ...(await beside(resume)), 2);
  yield {
    ...ratioRow('aip validate, against node -e 0', ...(await beside(() => timed(() => aip('validate', BILLING)))), 0),
    target: undefined,
  };
  if (options.neo4j) return;

  const root = scratch();
  async function startUp() {
    const began = performance.now();
    const server = await startServer(['--root', root]);
    await server.call('/catalog');
    const took = performance.now() - began;
    await server.stop();
    return took;
  }
  yield ratioRow('Server start to first answer, against node -e 0', ...(await beside(startUp)), 4);
}
