import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { getInputs, getOutputs, getSuccessors } from '../format/steps.ts';
import { sha256, skillOf, validate } from '../format/testing/skills.ts';
import { findBreak } from './log/chain.ts';
import { eventSchema } from './log/events.ts';
import { fold } from './log/fold.ts';
import { replySchema } from './outcome-schema.ts';
import { isOver } from './run.ts';
import { Driver, IDENTITY } from './testing/driver.ts';
import { generatedInput, generatedMoves, generatedSteps, move } from './testing/generated.ts';

const SEED = 61;

/** The slow and plain way: try every path, with the keys that it has gathered. */
function somePathLacksAKey(steps) {
  const tried = new Set();
  const visit = (step, keys) => {
    if (tried.size === tried.add(`${step.name} ${[...keys].sort()}`).size) return false;
    const reads = step.kind === 'router' ? [step.branch_on] : step.inputs.map(({ name }) => name);
    if (reads.some((key) => !keys.has(key))) return true;
    const more = new Set([...keys, ...getOutputs(step).map(({ name }) => name)]);
    return getSuccessors(step).some((next) =>
      visit(
        steps.find(({ name }) => name === next),
        more,
      ),
    );
  };
  return visit(steps[0], new Set(getInputs(steps[0]).map(({ name }) => name)));
}

const generatedRun = fc
  .tuple(
    generatedSteps.map((steps) => validate(skillOf(steps)).procedure).filter(Boolean),
    generatedInput,
    fc.boolean(),
    generatedMoves,
  )
  .map(([procedure, input, delegate, moves]) => ({ procedure, input, delegate, moves }));

function play({ procedure, input, delegate, moves }, afterEach = () => {}) {
  const driver = new Driver(procedure, input, { delegate });
  for (const dice of moves) {
    if (isOver(driver.run)) break;
    move(driver, dice);
    afterEach(driver);
  }
  return driver;
}

test('a sound graph validates exactly when no path through it lacks a key', async () => {
  const seen = { valid: 0, looping: 0, lacking: 0, unsound: 0 };
  const property = fc.property(generatedSteps, (steps) => {
    const { issues, procedure } = validate(skillOf(steps));
    if (issues.some(({ kind }) => kind === 'unreachable_step' || kind === 'no_path_to_end')) {
      seen.unsound++;
      return;
    }
    expect(procedure === undefined).toBe(somePathLacksAKey(steps));
    seen[procedure ? 'valid' : 'lacking']++;
    if (procedure && steps.some((step) => getSuccessors(step).some((next) => next !== 'end' && next <= step.name)))
      seen.looping++;
  });
  await fc.assert(property, { seed: SEED, numRuns: 600 });
  for (const [sort, count] of Object.entries(seen)) expect(count, sort).toBeGreaterThan(40);
});

test('what validates never fails for a missing key, and its log folds back to its run', async () => {
  const seen = new Set();
  const property = fc.property(generatedRun, (generated) => {
    const driver = play(generated, ({ procedure, run, sealed, reply }) => {
      expect(fold(procedure, IDENTITY, JSON.parse(JSON.stringify(sealed))).run).toEqual({
        ...run,
        state: new Map(run.state),
      });
      expect(replySchema.safeParse(reply).error).toBeUndefined();
      expect(reply.missing ?? []).toEqual([]);
    });
    expect(driver.log.find((entry) => !eventSchema.safeParse(entry).success)).toBeUndefined();
    expect(driver.history).toHaveLength(driver.run.historyLength);
    expect(findBreak(IDENTITY, driver.sealed, sha256)).toBeUndefined();
    for (const met of [...driver.types, driver.status]) seen.add(met);
  });
  await fc.assert(property, { seed: SEED, numRuns: 150 });
  expect([...seen]).toEqual(
    expect.arrayContaining(['proposal', 'claim', 'failure', 'retry', 'done', 'failed', 'cancelled']),
  );
});

test('tampering breaks the chain at the entry touched', async () => {
  const flip = (text, die) => {
    const at = die % text.length;
    return text.slice(0, at) + (text[at] === '0' ? '1' : '0') + text.slice(at + 1);
  };
  const property = fc.property(generatedRun, fc.nat(), fc.nat(), (generated, where, die) => {
    const { sealed } = play(generated);
    // The last entry is spared, since only a head kept elsewhere shows that a log was cut short.
    const seq = where % (sealed.length - 1);
    const entry = sealed[seq];
    const tampered = [
      ...['header', 'payload', 'hash'].map((part) => sealed.with(seq, { ...entry, [part]: flip(entry[part], die) })),
      sealed.toSpliced(seq, 1),
      sealed.toSpliced(seq, 2, sealed[seq + 1], entry),
    ];
    for (const log of tampered) expect(findBreak(IDENTITY, log, sha256)).toBe(seq);
  });
  await fc.assert(property, { seed: SEED, numRuns: 40 });
});
