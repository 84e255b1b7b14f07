import { seeded } from '../../lib/cli/demo/scripted-model.ts';
import { choice, decision, end, NOUL, router, task } from '../../lib/format/testing/skills.ts';
import { nodeSkill, nodeStep } from './procedures.ts';

/** Two branches share a target, one is never taken, and the script is in a loop. */
export const looping = (note = '') =>
  nodeSkill(
    [
      decision('ask', { text: 'string' }, { route: choice('fix', 'skip', 'drop', 'never'), sure: NOUL }, 'by-route'),
      router('by-route', 'route', { fix: 'try', skip: 'write', drop: 'write', never: 'end' }),
      nodeStep('try', {}, { ok: 'boolean' }, 'by-ok'),
      router('by-ok', 'ok', { true: 'write', false: 'try' }),
      task('write', {}, { note: 'string' }, 'end'),
      end({ text: 'string' }),
    ],
    '',
    { 'source/notes.md': note },
  );

const HOUR = 3_600_000;

/**
 * Plays seeded runs of two revisions through a server, over three days. It gives what it did in each
 * run, oldest first, noted as it went and not read back, so that tests can count for themselves.
 */
export async function playHistory(api, count) {
  const random = seeded(7);
  const below = (limit) => Math.floor(random() * limit);
  const played = [];
  for (let index = 0; index < count; index++) {
    if (index === 0 || index === count / 2) await api.publish(looping(String(index)));
    const began = Date.parse('2030-01-01T00:00:00Z') + Math.floor((index * 72 * HOUR) / count);
    const run = {
      day: new Date(began).toISOString().slice(0, 10),
      waited: (1 + below(9)) * 1000,
      route: ['fix', 'fix', 'skip', 'drop'][below(4)],
    };
    Object.assign(run, {
      by: ['manual', 'llm', 'llm', 'typesafe'][below(4)],
      overridden: false,
      failures: 0,
      repeats: 0,
      status: 'done',
    });
    api.setTime(began);
    let reply = await api.start({ input: { text: `run ${index}` } });
    api.setTime(began + run.waited);

    const answer = { route: run.route, sure: true };
    if (run.by === 'manual') reply = await api.answer(reply, answer);
    else {
      run.overridden = below(3) === 0;
      const attribution = {
        resolver: run.by,
        model: 'm',
        confidence: { route: run.overridden || below(2) ? 0.3 : 0.9, sure: 1 },
      };
      reply = await api.answer(reply, { ...answer, route: run.overridden ? 'never' : run.route }, { attribution });
      if (reply.paused === 'review') reply = await api.answer(reply, { route: run.route });
    }
    while (reply.paused === 'execute') {
      const luck = below(10);
      if (luck < 2) {
        run.failures++;
        reply = await api.answer(
          await api.answer(reply, { error: 'script_failed', exit_code: 9, stderr: `run ${index}` }),
          undefined,
        );
      } else {
        if (luck < 6) run.repeats++;
        reply = await api.answer(reply, { output: { ok: luck >= 6 } });
      }
    }
    const fate = below(6);
    if (fate > 1) await api.answer(reply, { note: '' });
    else run.status = fate ? 'paused' : 'cancelled';
    if (fate === 0) await api.must('POST', `/runs/${reply.run_id}/cancel`);
    played.push({ ...run, index, id: reply.run_id, revision: reply.revision });
  }
  api.setTime(undefined);
  return played;
}
