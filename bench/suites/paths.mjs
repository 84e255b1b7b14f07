// Governance at its worst: runs that seldom go the same way, and answers that seldom share a confidence.
import { freshServer } from '../support/backend.mjs';
import { keepTiming, median, ms, pick, quantile, random, whole } from '../support/measure.mjs';
import { skillOf, uploadOf } from '../support/workloads.mjs';

const LABELS = [...'abcdef'];

/** @param {(label: string) => unknown} make */
const byLabel = (make) => Object.fromEntries(LABELS.map((label) => [label, make(label)]));

/** A question for each label, and a router on each answer: 46,656 ways through. */
const STEPS = [
  {
    name: 'ask',
    kind: 'decision',
    description: '',
    inputs: [],
    questions: byLabel(() => ({ type: 'choice', instructions: 'Which?', criteria: byLabel(() => null) })),
    inputs_to: 'by-a',
  },
  ...LABELS.map((label, at) => ({
    name: `by-${label}`,
    kind: 'router',
    description: '',
    branch_on: label,
    branches: byLabel(() => (LABELS[at + 1] ? `by-${LABELS[at + 1]}` : 'end')),
  })),
];

/** @param {import('../support/backend.mjs').Options} options */
export default async function* paths(options) {
  const { call, peakMemory } = await freshServer(options);
  await call('/catalog', uploadOf(skillOf('maze', STEPS)));
  const start = () => call('/runs', { name: 'maze' });
  let started = 0;
  async function client() {
    while (started++ < options.stored) {
      const { run_id, version } = await start();
      const attribution = { resolver: 'llm', model: 'scripted', confidence: byLabel(() => 0.7 + random() * 0.3) };
      await call(`/runs/${run_id}/result`, { version, answer: byLabel(() => pick(LABELS)), attribution });
    }
  }
  await Promise.all(Array.from({ length: 96 }, client));

  const stop = keepTiming(start);
  for (const query of ['activity', 'traffic', 'failing-scripts', 'calibration']) {
    const time = await median(3, () => call(`/governance/${query}?window=100000`));
    yield { work: `${query}, window 100,000`, result: ms(time) };
  }
  yield { work: 'Live calls meanwhile, p99', result: ms(quantile(await stop(), 0.99)) };
  yield { work: "The server's peak memory", result: `${whole(peakMemory())} MB` };
}
