import { expect, test } from 'vitest';
import { buildManifest } from '../../format/revision.ts';
import {
  choice,
  decision,
  end,
  folderOf,
  router,
  script,
  sha256,
  skillOf,
  task,
  valid,
  validate,
} from '../../format/testing/skills.ts';
import { Driver } from '../testing/driver.ts';
import { Replayer } from './replayer.ts';
import { isCode } from './script-reach.ts';

const STEPS = {
  ask: decision('ask', { text: 'string' }, { way: choice('pay', 'stop', 'odd') }, 'by-way'),
  byWay: router('by-way', 'way', { pay: 'price', stop: 'end' }),
  price: script('price', { text: 'string' }, { sum: 'integer' }, 'send', { script: 'scripts/price.py' }),
  send: script('send', { sum: 'integer' }, {}, 'tell', { script: 'scripts/send.py' }),
  tell: task('tell', { sum: 'integer' }, { note: 'string' }, 'end'),
  end: end({ way: 'string' }),
};
const FILES = {
  'scripts/price.py': 'import shared\nopen("../assets/rates.csv")',
  'scripts/shared.py': '',
  'assets/rates.csv': '',
};

function edition(edits = {}, files = {}) {
  const steps = Object.entries({ ...STEPS, ...edits }).map(([key, step]) => ({ ...STEPS[key], ...step }));
  const skill = skillOf(steps, { ...FILES, ...files });
  const folder = folderOf(skill);
  const code = folder.files.filter(({ path }) => isCode(path));
  return { procedure: valid(validate(skill)), manifest: buildManifest(folder.files, sha256), code };
}
const recorded = edition();

function logOf(way, confidence, ...answers) {
  const driver = new Driver(recorded.procedure, { text: 'hello' });
  if (way) driver.answer({ way }, { attribution: { resolver: 'llm', model: 'm', confidence: { way: confidence } } });
  for (const answer of answers) driver.answer(answer);
  return driver.log;
}
const LOGS = {
  paid: logOf('pay', 0.7, { output: { sum: 1 }, seconds: 5 }, { output: {} }, { note: '' }),
  reviewed: logOf('pay', 0.5, { way: 'stop' }),
  inReview: logOf('pay', 0.5),
  failed: logOf('pay', 0.7, { error: 'script_failed' }),
  stuck: logOf('odd', 0.7),
  begun: logOf(),
};
const WEIGH = {
  name: 'weigh',
  kind: 'router',
  description: '',
  branch_on: 'way',
  branches: { pay: 'price', stop: 'end' },
};

test.each(Object.keys(LOGS))('the %s run is the same under its own revision', (log) => {
  expect(new Replayer(recorded, edition()).replay(LOGS[log])).toBeUndefined();
});

test.each([
  ['a description', 'paid', { ask: { description: 'New.' } }, { 'source/notes.md': 'x' }, undefined],
  ['a threshold equal to the confidence', 'paid', { ask: { thresholds: { way: 0.7 } } }, {}, undefined],
  [
    'a router that leads to the same step',
    'paid',
    { byWay: { branches: { pay: 'weigh', stop: 'end' } }, weigh: WEIGH },
    {},
    undefined,
  ],
  ['a step that the run never came to', 'reviewed', {}, { 'scripts/price.py': 'new' }, undefined],
  ['a branch', 'paid', { byWay: { branches: { pay: 'end', stop: 'price' } } }, {}, 'diverged by-way: price / end'],
  [
    'a branch that was lacking',
    'stuck',
    { byWay: { branches: { pay: 'price', odd: 'end' } } },
    {},
    'diverged by-way: no branch / end',
  ],
  [
    'a branch that is dropped',
    'reviewed',
    { byWay: { branches: { pay: 'price', odd: 'end' } } },
    {},
    'diverged by-way: end / no branch',
  ],
  [
    'routers in a ring',
    'paid',
    {
      byWay: { branches: { pay: 'weigh', stop: 'price' } },
      weigh: { ...WEIGH, branches: { pay: 'by-way', stop: 'end' } },
    },
    {},
    'diverged by-way: price / an endless loop',
  ],
  [
    'the order of steps',
    'paid',
    { price: { inputs_to: 'tell' }, tell: { inputs_to: 'send' }, send: { inputs_to: 'end' } },
    {},
    'diverged price: send / tell',
  ],
  ['a raised threshold', 'paid', { ask: { thresholds: { way: 0.8 } } }, {}, 'diverged ask: no review / review of way'],
  [
    'a lowered threshold',
    'reviewed',
    { ask: { thresholds: { way: 0.4 } } },
    {},
    'diverged ask: review of way / no review',
  ],
  [
    'a lowered threshold',
    'inReview',
    { ask: { thresholds: { way: 0.4 } } },
    {},
    'diverged ask: review of way / no review',
  ],
  ['the result', 'paid', { end: end() }, {}, 'diverged end: returns way: string / returns nothing'],
  [
    'a question',
    'paid',
    { ask: { questions: { way: choice('pay', 'stop') } } },
    {},
    'undetermined ask: answered / question "way" has changed',
  ],
  [
    'the start input',
    'begun',
    { ask: { inputs: [...STEPS.ask.inputs, { name: 'more', type: 'string' }] } },
    {},
    'undetermined ask: started / its input no longer fits',
  ],
  [
    "a step's inputs",
    'paid',
    { tell: { inputs: [] } },
    {},
    'undetermined tell: answered / its list of inputs has changed',
  ],
  [
    'a later script',
    'paid',
    {},
    { 'scripts/send.py': 'new' },
    'undetermined send: answered / scripts/send.py has changed',
  ],
  [
    'a script that failed',
    'failed',
    {},
    { 'scripts/price.py': 'new rates.csv' },
    'undetermined price: failed / scripts/price.py has changed',
  ],
  [
    'shared code',
    'paid',
    {},
    { 'scripts/shared.py': 'new' },
    'undetermined price: answered / scripts/shared.py has changed',
  ],
  [
    'a file that a script names',
    'paid',
    {},
    { 'assets/rates.csv': 'new' },
    'undetermined price: answered / assets/rates.csv has changed',
  ],
  ['a template', 'paid', {}, { 'assets/task.md': 'new' }, 'undetermined tell: answered / assets/task.md has changed'],
  [
    'a timeout that it would miss',
    'paid',
    { price: { timeout: 2 } },
    {},
    'undetermined price: answered / its timeout has changed',
  ],
])('a change of %s, on the %s run', (_, log, steps, files, expected) => {
  const change = new Replayer(recorded, edition(steps, files)).replay(LOGS[log]);
  expect(change && `${change.outcome} ${change.step}: ${change.was} / ${change.now}`).toBe(expected);
});

test.each([
  ['a module in another folder', 'from lib import rates', 'lib/rates.py'],
  ['a file that its runtime finds by itself', '', 'package.json'],
  ['a file whose name it works out', 'open(f"../assets/{code}.csv")', 'assets/eur.csv'],
  ['a document with a space in its name', 'open("../source/Rates (2).md")', 'source/Rates (2).md'],
])("a script's result is not reused after a change to %s", (_, code, path) => {
  const [before, after] = ['old', 'new'].map((text) => edition({}, { 'scripts/price.py': code, [path]: text }));
  expect(new Replayer(before, after).replay(LOGS.paid)).toMatchObject({ step: 'price', now: `${path} has changed` });
});

test('documents, cases and a file that another step comes to list leave a script as it was', () => {
  const files = { 'assets/help.txt': 'Help' };
  const after = edition(
    { tell: { assets: ['assets/help.txt'] } },
    { ...files, 'README.md': 'x', 'tests/a.yaml': 'x', 'references/a.txt': 'x' },
  );
  expect(new Replayer(edition({}, files), after).replay(LOGS.paid)).toMatchObject({ step: 'tell' });
});

test.each([
  ['stdin["expects"]', { step: 'price', now: 'the "expects" that it reads has changed' }],
  ['stdin["state"]', { step: 'send' }],
])('when the next step takes other inputs, a script that reads %s', (code, expected) => {
  const files = { 'scripts/price.py': code };
  const after = edition({ send: { inputs: [] } }, files);
  expect(new Replayer(edition({}, files), after).replay(LOGS.paid)).toMatchObject(expected);
});
