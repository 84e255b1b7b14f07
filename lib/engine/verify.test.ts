import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  choice,
  decision,
  end,
  procedureOf,
  router,
  script,
  sha256,
  skillOf,
  task,
  validate,
} from '../format/testing/skills.ts';
import { planFork } from './fork.ts';
import { firstLink, link, seal } from './log/chain.ts';
import { expandLog } from './log/expand.ts';
import { isOver } from './run.ts';
import { contextFor, Driver, IDENTITY, REVIEWER } from './testing/driver.ts';
import { generatedInput, generatedMoves, generatedSteps, move } from './testing/generated.ts';
import { verifyLog } from './verify.ts';

/** Seals a log afresh, as someone who hides an edit would. */
function rechained(log) {
  let head = firstLink(IDENTITY, sha256);
  return log.map((entry, seq) => {
    const sealed = seal({ ...entry, seq }, head, contextFor(entry.actor));
    head = sealed.hash;
    return sealed;
  });
}

test('every log that the engine writes verifies, and so does a fork from any point of it', async () => {
  let forks = 0;
  const property = fc.property(generatedSteps, generatedInput, generatedMoves, (steps, input, moves) => {
    const { procedure } = validate(skillOf(steps));
    fc.pre(procedure !== undefined);
    const play = (driver) => {
      for (const each of moves) if (!isOver(driver.run)) move(driver, each);
      fc.pre(driver.log.length < 200);
      const { fault, run } = verifyLog(procedure, IDENTITY, driver.sealed, sha256);
      expect(fault).toBeUndefined();
      expect(run).toEqual(driver.run);
      return driver;
    };
    const parent = play(new Driver(procedure, input));
    const { step } = parent.log[moves[0][0] % parent.log.length];
    const command = planFork(procedure, parent.run, parent.log, { at: step });
    play(new Driver(procedure, command.input, command));
    if (command.inherited.length > 0) forks++;
  });
  await fc.assert(property, { seed: 11, numRuns: 60 });
  expect(forks).toBeGreaterThan(15);
});

const procedure = procedureOf([
  decision('ask', { text: 'string' }, { way: choice('pay', 'stop') }, 'by-way'),
  router('by-way', 'way', { pay: 'pay', stop: 'end' }),
  script('pay', { text: 'string' }, { paid: 'integer' }, 'tell'),
  task('tell', { paid: 'integer' }, { note: 'string' }, 'end'),
  end({ way: 'string' }),
]);

/** start, proposal, ask, by-way, claim, pay, tell, end. */
function played() {
  const driver = new Driver(procedure, { text: 'hello' });
  driver.answer({ way: 'stop' }, { attribution: { resolver: 'llm', model: 'm', confidence: { way: 0.3 } } });
  driver.answer({ way: 'pay' });
  driver.answer({ output: { paid: 5 } });
  driver.answer({ note: '' });
  return driver;
}

test.each([
  ['a branch that the answer does not take', 3, (log) => Object.assign(log[3].payload.result, { to: 'end' })],
  ['a step that is skipped', 4, (log) => log.splice(4, 2)],
  [
    'a review that is skipped',
    1,
    (log) => log.splice(1, 1) && Object.assign(log[1].payload.attribution, { reviewed: false, proposed: undefined }),
  ],
  ['an input that the step does not read', 6, (log) => log[6].payload.inputs.push('text')],
  ['a copy of an input', 6, (log) => Object.assign(log[6].payload, { input: { paid: 500 } })],
  ['a branch that is misnamed', 3, (log) => Object.assign(log[3].payload, { branch: 'stop' })],
  ['older rules after newer', 6, (log) => Object.assign(log[6], { rules: 1 })],
  ['an output of the wrong type', 5, (log) => Object.assign(log[5].payload.result, { paid: 'five' })],
  ["a result from someone who had not the script's lease", 5, (log) => Object.assign(log[5], { actor: REVIEWER })],
  ['another result', 7, (log) => Object.assign(log[7].payload.result, { way: 'stop' })],
  ['an end that is missing', 7, (log) => log.pop()],
  ['an entry after the end', 8, (log) => log.push({ ...log[4], type: 'cancel' })],
  [
    'a step passed off as inherited',
    2,
    (log) => Object.assign(log[2], { type: 'inherited', payload: { ...log[2].payload, actor: REVIEWER, at: '' } }),
  ],
])('a sound chain does not hide %s', (_, entry, edit) => {
  const log = JSON.parse(JSON.stringify(played().log));
  expect(verifyLog(procedure, IDENTITY, rechained(log), sha256).fault).toBeUndefined();
  edit(log);
  expect(verifyLog(procedure, IDENTITY, rechained(log), sha256).fault).toMatchObject({ entry });
});

test('a fork cannot inherit a way round a step', () => {
  const parent = played();
  const command = planFork(procedure, parent.run, parent.log, { at: 'tell' });
  const fork = new Driver(procedure, command.input, { ...command, inherited: command.inherited.toSpliced(1, 1) });
  expect(verifyLog(procedure, IDENTITY, fork.sealed, sha256).fault).toMatchObject({ entry: 2 });
});

/** A log whose first `count` entries are as the first rules stored them: expanded, with no salt. */
function withOldEntries(count, edit = () => {}) {
  const driver = played();
  const expanded = JSON.parse(JSON.stringify([...expandLog(procedure, driver.log)]));
  edit(expanded);
  let head = firstLink(IDENTITY, sha256);
  return driver.sealed.map((stored, seq) => {
    const header = seq < count ? stored.header.replace('"rules":2,', '') : stored.header;
    const payload = seq < count ? JSON.stringify(expanded[seq].payload) : stored.payload;
    head = link(head, header, payload, sha256);
    return { header, payload, hash: head };
  });
}

test('each entry is held to its own rules, wherever in a log they change', () => {
  for (let count = 0; count <= 8; count++)
    expect(verifyLog(procedure, IDENTITY, withOldEntries(count), sha256).fault).toBeUndefined();
});

test.each([
  ['an input', 6, (log) => Object.assign(log[6].payload.input, { paid: 500 })],
  ["a task's text", 6, (log) => Object.assign(log[6].payload.result, { task: 'Other' })],
  ['the result', 7, (log) => Object.assign(log[7].payload.result, { way: 'stop' })],
])("an old entry's copy of %s must be true", (_, entry, edit) => {
  expect(verifyLog(procedure, IDENTITY, withOldEntries(8, edit), sha256).fault).toMatchObject({ entry });
});

test('a new entry needs its salt', () => {
  const [{ header, payload: salted }] = played().sealed;
  const payload = salted.replace(/"salt":"\w+",/, '');
  const log = [{ header, payload, hash: link(firstLink(IDENTITY, sha256), header, payload, sha256) }];
  expect(verifyLog(procedure, IDENTITY, log, sha256).fault.message).toContain('no salt');
});
