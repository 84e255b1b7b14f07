// The same calls on a store of 10,000 runs and on a much larger one; then governance, while runs go on.
import { embeddedRow, freshServer } from '../support/backend.mjs';
import { inTurns, keepTiming, median, pick, quantile, ratioRow, timed, whole } from '../support/measure.mjs';
import { AIP, node } from '../support/product.mjs';
import { addRuns, BILLING, CALM, startBody } from '../support/workloads.mjs';

const SMALL = 10_000;
const TURNS = 200;

/**
 * A store of `count` runs, and the calls that people make every day.
 * @param {import('../support/backend.mjs').Options} options
 * @param {number} count
 */
async function storeOf(options, count) {
  const { call, env } = await freshServer(options);
  node(env, AIP, 'publish', BILLING);
  await addRuns(call, count);
  /** @type {{ run_id: string }[]} */
  const oldest = await call('/runs?order=oldest&limit=1000');
  /** @type {string[]} */
  const started = [];
  /** @type {Record<string, () => Promise<unknown>>} */
  const everyday = {
    Start: async () => started.push((await call('/runs', startBody())).run_id),
    Answer: () => call(`/runs/${started.pop()}/result`, { version: 1, answer: CALM }),
    'Open a run': () => call(`/runs/${pick(oldest).run_id}`),
    'A filtered page of history': () => call('/runs?name=billing-support&status=failed&actor=owner'),
    'The inbox': () => call('/runs?awaiting=person&order=oldest'),
  };
  return { call, everyday };
}

/** @param {import('../support/backend.mjs').Options} options */
export default async function* history(options) {
  const [small, { call, everyday }] = [await storeOf(options, SMALL), await storeOf(options, options.stored)];
  for (const [work, onLarge] of Object.entries(everyday)) {
    const [large, base] = await inTurns(
      TURNS,
      () => timed(onLarge),
      () => timed(() => small.everyday[work]?.()),
    );
    yield ratioRow(`${work}, ${whole(options.stored)} runs stored against ${whole(SMALL)}`, large, base, 2);
  }

  const stop = keepTiming(() => call('/runs', startBody()));
  for (const { query } of await call('/governance')) {
    const time = await median(3, () => call(`/governance/${query}?window=100000`));
    yield embeddedRow(options, `${query}, window 100,000`, time, 300);
  }
  yield embeddedRow(options, 'Live calls meanwhile, p99', quantile(await stop(), 0.99), 25);
}
