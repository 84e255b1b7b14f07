// Each job at its full size and at a tenth of it, on a server of its own so that its memory is its own.
import path from 'node:path';
import { freshServer } from '../support/backend.mjs';
import { median, random, ratioRow, timed, whole } from '../support/measure.mjs';
import { AIP, cleanUp, environment, node, ROOT, scratch } from '../support/product.mjs';
import { skillOf, task, uploadOf, words, writeSkill } from '../support/workloads.mjs';

/** @typedef {import('../support/product.mjs').Server} Server */

/** @param {number} count */
const chain = (count) =>
  Array.from({ length: count - 1 }, (_, index) => {
    const reads = index > 0 ? { [`key_${Math.floor(random() * index)}`]: 'string' } : {};
    return task(
      `step-${index}`,
      reads,
      { [`key_${index}`]: 'string' },
      index < count - 2 ? `step-${index + 1}` : 'end',
    );
  });

const LOOP = [
  task('keep', { bulk: 'string' }, { kept: 'boolean' }, 'turn'),
  task('turn', {}, { again: 'boolean' }, 'by-again'),
  { name: 'by-again', kind: 'router', description: '', branch_on: 'again', branches: { true: 'turn', false: 'end' } },
];

/** @param {number} bytes */
const bulkOf = (bytes) => ({ bulk: words(200).repeat(bytes / 1_400) });

/**
 * Starts LOOP with a state of `bytes`, and gives a function that answers it.
 * @param {Server} server
 * @param {number} bytes
 */
async function startLoop({ call }, bytes) {
  await call('/catalog', uploadOf(skillOf('loop', LOOP)));
  let reply = await call('/runs', { name: 'loop', input: bulkOf(bytes) });
  /** @param {object} answer */
  const send = async (answer) => {
    reply = await call(`/runs/${reply.run_id}/result`, { version: reply.version, answer });
  };
  await send({ kept: true });
  return send;
}

/** @param {number} bytes */
async function folderStepBeside(bytes) {
  /** @type {typeof import('../../lib/client/index.ts')} */
  const { Client } = await import(`${ROOT}/dist/lib/index.js`);
  const client = new Client({ env: environment() });
  const run = await client.run(writeSkill(path.join(scratch(), 'loop'), skillOf('loop', LOOP)), bulkOf(bytes));
  await client.resume(run, { kept: true });
  return median(1_000, () => client.resume(run, { again: true }));
}

/** @type {[string, number, (server: Server, size: number) => Promise<number>][]} */
const JOBS = [
  [
    'Validate 2,000 steps',
    2_000,
    ({ env }, size) => {
      const dir = writeSkill(path.join(scratch(), 'chain'), skillOf('chain', chain(size)));
      return median(3, () => node(env, AIP, 'validate', dir));
    },
  ],
  [
    'Publish 2,000 steps',
    2_000,
    ({ call }, size) => {
      const uploads = [0, 1, 2, 3].map(() => uploadOf(skillOf('chain', chain(size))));
      return median(3, () => call('/catalog', uploads.pop()));
    },
  ],
  [
    'Run 2,000 different steps',
    2_000,
    async ({ call }, size) => {
      await call('/catalog', uploadOf(skillOf('chain', chain(size))));
      return timed(async () => {
        for (let reply = await call('/runs', { name: 'chain', input: {} }); !reply.done; ) {
          reply = await call(`/runs/${reply.run_id}/result`, {
            version: reply.version,
            answer: { [Object.keys(reply.answer_with).join()]: 'done' },
          });
        }
      });
    },
  ],
  [
    'Run 5,000 steps of a loop',
    5_000,
    async (server, size) => {
      const send = await startLoop(server, 0);
      return timed(async () => {
        for (let steps = 2; steps <= size; steps += 2) await send({ again: steps < size });
      });
    },
  ],
  ['Start and read a 10 MB state', 10_000_000, (server, size) => median(3, () => startLoop(server, size))],
];

/** @param {import('../support/backend.mjs').Options} options */
export default async function* sizes(options) {
  /** @param {(server: Server) => Promise<number>} job */
  async function alone(job) {
    const server = await freshServer(options);
    const measured = { time: await job(server), memory: server.peakMemory() };
    await cleanUp();
    return measured;
  }
  for (const [work, size, job] of JOBS) {
    const [tenth, full] = [await alone((server) => job(server, size / 10)), await alone((server) => job(server, size))];
    yield ratioRow(`${work}, against a tenth`, full.time, tenth.time, 12);
    if (!work.startsWith('Validate'))
      yield ratioRow(
        "  the server's peak memory",
        full.memory,
        tenth.memory,
        12,
        (megabytes) => `${whole(megabytes)} MB`,
      );
  }
  /** @param {number} bytes */
  const stepBeside = (bytes) =>
    alone(async (server) => {
      const send = await startLoop(server, bytes);
      return median(300, () => send({ again: true }));
    });
  yield ratioRow(
    'A step beside 10 MB that it does not read, against none',
    (await stepBeside(10_000_000)).time,
    (await stepBeside(0)).time,
    1.5,
  );
  yield ratioRow('The same, from a folder', await folderStepBeside(10_000_000), await folderStepBeside(0), 1.5);
}
