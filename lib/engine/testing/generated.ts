import * as fc from 'fast-check';
import { answersTo } from '../../format/steps/decision.ts';
import { getOutputs } from '../../format/steps.ts';
import { choice, decision, end, NOUL, router, SCORE, script, task } from '../../format/testing/skills.ts';
import { getLease } from '../run.ts';
import { awaitedBy } from '../status.ts';
import { REVIEWER, WORKER } from './driver.ts';

const TYPES = ['boolean', 'string', 'integer'];
const QUESTIONS = { boolean: NOUL, string: choice('', 'b', 'c'), integer: SCORE };
const VALUES = { boolean: [false, true], string: ['', 'b', 'c'], integer: [0, 1, 2] };

const pick = (options, die) => options[die % options.length];
const die = fc.noBias(fc.nat(9_999));

const sketch = fc.record({
  kind: fc.constantFrom('decision', 'script', 'task', 'router'),
  type: fc.constantFrom(...TYPES),
  reads: fc.array(die, { maxLength: 2 }),
  key: die,
  next: die,
  other: die,
});

/** Steps that lead anywhere, and mostly read what is written above them, which a branch may or may not have passed. */
export const generatedSteps = fc.array(sketch, { minLength: 2, maxLength: 7 }).map((sketches) => {
  const names = [...sketches.map((_, index) => `s${index}`), 'end'];
  const kindOf = (index) => (index === 0 && sketches[0].kind === 'router' ? 'task' : sketches[index].kind);
  const keys = sketches.flatMap(({ type }, index) =>
    kindOf(index) === 'router' ? [] : [{ index, name: `k${index}`, type }],
  );
  const keyFor = (reader, roll) => pick(roll % 11 === 0 ? keys : keys.filter(({ index }) => index < reader), roll);
  const getInputs = (reader, rolls) =>
    Object.fromEntries(rolls.map((roll) => keyFor(reader, roll)).map(({ name, type }) => [name, type]));

  const steps = sketches.map(({ type, reads, key, next, other }, index) => {
    const following = next % 7 === 0 ? pick(names, next) : names[index + 1];
    if (kindOf(index) === 'router') {
      const on = keyFor(index, key);
      const [first, second] = VALUES[on.type];
      return router(names[index], on.name, { [first]: following, [second]: pick(names, other) });
    }
    const inputs = index === 0 ? { given: 'object' } : getInputs(index, reads);
    if (kindOf(index) === 'decision')
      return decision(names[index], inputs, { [`k${index}`]: QUESTIONS[type] }, following);
    return (kindOf(index) === 'script' ? script : task)(names[index], inputs, { [`k${index}`]: type }, following);
  });
  return [...steps, end(getInputs(sketches.length, sketches[0].reads))];
});

export const generatedInput = fc.record({
  given: fc.dictionary(fc.string(), fc.string({ unit: 'binary' }), { maxKeys: 2 }),
});
export const generatedMoves = fc.array(fc.tuple(die, die), { minLength: 10, maxLength: 25 });

/** One move that the run allows: mostly an answer, and now and then a doubt, a failure, a lapse or a cancellation. */
export function move(driver, [luck, value]) {
  const { procedure, run } = driver;
  const step = procedure.step(run.step);
  const produced = Object.fromEntries(
    getOutputs(step).map(({ name, type }) => [
      name,
      pick(step.questions ? answersTo(step.questions[name]) : VALUES[type], value),
    ]),
  );
  const lease = getLease(run);
  const report = (answer) => driver.answer(answer, { version: lease.version }, lease.holder);
  if (luck % 41 === 0) return driver.send({ type: 'cancel' }, REVIEWER);

  switch (awaitedBy(procedure, run)) {
    case 'decision':
      return driver.answer(produced, luck % 2 ? {} : { attribution: { resolver: 'llm', model: 'm1' } });
    case 'review':
      return driver.answer(luck % 2 ? {} : produced, {}, REVIEWER);
    case 'client_task':
      return driver.answer(produced);
    case 'claim':
      return driver.send({ type: 'claim', worker: 'w1' }, WORKER);
    case 'script':
      if (luck % 4 === 0) return driver.send({ type: 'lapse' });
      return report(luck % 4 === 1 ? { error: 'script_failed', stderr: 'boom' } : { output: produced });
    default:
      return lease && luck % 2 ? report({ output: produced }) : driver.retry();
  }
}
