import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { exampleDir } from '../../lib/client/skills/examples.ts';
import { looping } from '../support/history.ts';
import { machine } from '../support/machine.ts';
import { triage } from '../support/procedures.ts';
import { serve } from '../support/server.ts';

test.each(['billing-support', 'expense-approval', 'incident-response'])(
  'the cases of %s take every branch',
  async (name) => {
    const { code, json } = await machine().aip('test', exampleDir(name), '--json', '--fail-on-untaken');
    expect([code, json]).toMatchObject([0, { failed: 0, untaken: [] }]);
  },
);

const CASE = `input: { message: 3.10 }
answers:
  triage: { billing: yes, tone: angry }
  reply: { reply: no }
expect:
  path: [triage, escalate, reply, end]
  result: { billing: true, reply: "no" }
`;

function withCase(text, skill = triage()) {
  const box = machine();
  box.skill({ ...skill, 'tests/one.yaml': text });
  return box;
}

test('a case is read as it is typed, runs its scripts elsewhere, records nothing, and shows the branches left', async () => {
  const box = withCase(`\uFEFF${CASE.replaceAll('\n', '\r\n')}`);
  expect(await box.aip('test', './demo')).toMatchObject({
    code: 0,
    stdout:
      'pass  one (tests/one.yaml)\n\n1 passed, 0 failed. 1 of 2 branches taken.\nNo passing case takes by-tone: calm → reply\n',
  });
  expect((await box.aip('test', './demo', '--fail-on-untaken')).code).toBe(1);
  expect([box.marks(), existsSync(box.env.AIP_HOME)]).toEqual([[], false]);
});

test.each([
  ['another path', ['tone: angry', 'tone: calm'], 'The path was triage → reply → end'],
  ['another result', ['reply: no', 'reply: so'], '"reply" is "so", and not "no"'],
  ['an answer that is missing', ['  reply: { reply: no }\n', ''], '"answers" has nothing for it'],
  ['an answer that does not fit', ['tone: angry', 'tone: cross'], '"tone" must be one of'],
  ['a slip in a confidence', ['expect:', 'confidence: { triage: { tnoe: 0.9 } }\nexpect:'], 'Did you mean "tone"?'],
  ['a review that is gained', ['expect:', 'confidence: { triage: { tone: 0.59 } }\nexpect:'], 'went to review'],
  ['a review that is lost', ['expect:', 'reviews: { triage: {} }\nexpect:'], 'never asked for all that "reviews"'],
  ['a stand-in that does not fit', ['expect:', 'scripts: { escalate: { ticket: x } }\nexpect:'], 'invalid_output'],
  ['an error that never comes', ['expect:', 'expect:\n  error: timeout'], 'did not fail with timeout'],
])('a case fails on %s', async (_, [from, to], says) => {
  const box = withCase(CASE.replace(from, to));
  const { failed, cases } = await box.client.test(`${box.cwd}/demo`);
  expect([failed, cases[0].faults]).toEqual([1, [expect.stringContaining(says)]]);
});

test('a script that fails shows its stderr, unless it has a stand-in or is expected to', async () => {
  const broken = triage({ code: 'console.error("No queue."); process.exit(3);' });
  expect(await withCase(CASE, broken).aip('test', './demo')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('No queue.'),
  });
  const cases = [
    `${CASE}scripts: { escalate: { ticket: 1 } }`,
    CASE.replace(/ {2}reply:.*/s, 'expect: { error: script_failed }'),
  ];
  for (const text of cases) expect((await withCase(text, broken).aip('test', './demo')).code).toBe(0);
});

test.each([
  [['  triage:', '  triag:'], 'one.yaml:3:3: There is no step "triag". Did you mean "triage"?'],
  [['expect:', 'expects:'], 'one.yaml:5:1: Unknown key "expects". Did you mean "expect"?'],
  [[/expect:.*/s, 'expect: {}'], 'needs a "path"'],
  [['expect:', 'answers: {}\nexpect:'], 'given twice'],
  [[/.*/s, '```yaml\n$&\n```'], 'one.yaml:1:1: This line is a Markdown fence'],
  [['input: ', 'input:\u00A0'], 'A no-break space'],
  [[/.*/s, '[]'], 'has no case'],
])('a case that cannot be read is refused: %s', async ([from, to], says) => {
  expect(await withCase(CASE.replace(from, to)).aip('test', './demo')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(says),
  });
});

test('a real run becomes a case that passes, and that catches a change', async () => {
  const api = await serve();
  await api.publish(looping());
  const attribution = { resolver: 'llm', model: 'm', confidence: { route: 0.5, sure: 1 } };
  let reply = await api.answer(
    await api.start({ input: { text: 'null' } }),
    { route: 'skip', sure: false },
    { attribution },
  );
  reply = await api.answer(reply, { route: 'fix' });
  reply = await api.answer(await api.answer(reply, { error: 'timeout' }), undefined);
  for (const ok of [false, true]) reply = await api.answer(reply, { output: { ok } });
  const box = machine(api);
  box.skill(looping());
  expect((await box.aip('test', '--from-run', reply.run_id)).stderr).toContain('is paused');

  await api.answer(reply, { note: 'Two\r\nlines: yes\n' });
  expect((await box.aip('test', '--from-run', reply.run_id)).stdout).toBe(`demo/tests/run-${reply.run_id}.yaml\n`);
  expect((await box.aip('test', './demo', '--json')).json).toMatchObject({ passed: 1, failed: 0 });
  box.skill({ 'SKILL.md': looping()['SKILL.md'].replace('inputs_to: by-route', '$&\n    thresholds: { route: 0.4 }') });
  expect((await box.aip('test', './demo')).code).toBe(1);
});
