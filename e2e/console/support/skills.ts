import {
  choice,
  decision,
  end,
  readExample,
  router,
  script,
  skillOf,
  task,
} from '../../../lib/format/testing/skills.ts';

type Files = Record<string, string>;

function named(name: string, steps: object[], files: Files): Files {
  const skill = skillOf(steps, files);
  return {
    ...skill,
    'SKILL.md': skill['SKILL.md'].replace('name: demo', `name: ${name}`).replace('name: python', 'name: node'),
  };
}

const example = (name: string): Files =>
  Object.fromEntries(readExample(name).files.map(({ path, bytes }) => [path, Buffer.from(bytes).toString()]));

/** billing-support, with each [text, replacement] applied to its SKILL.md. */
export function billing(...edits: [string, string][]): Files {
  const files = example('billing-support');
  return { ...files, 'SKILL.md': edits.reduce((text, edit) => text.replace(...edit), files['SKILL.md']) };
}

const EVERY_TYPE = {
  note: 'string',
  count: 'integer',
  price: 'float',
  urgent: 'boolean',
  extra: 'object',
  tags: 'list[*]',
};

/** Takes an input of every type, asks for a `flag`, an `amount` and a `remark`, and routes on the flag. */
export const everyType = (): Files =>
  named(
    'every-type',
    [
      task('ask', EVERY_TYPE, { flag: 'boolean', amount: 'integer', remark: 'string' }, 'by-flag'),
      router('by-flag', 'flag', { true: 'explain', false: 'end' }),
      task('explain', { note: 'string' }, { why: 'string' }, 'end'),
      end(EVERY_TYPE),
    ],
    { 'assets/task.md': 'The note says: {note}' },
  );

const FAILS_ONCE = `import { existsSync, readFileSync, writeFileSync } from 'node:fs';
const mark = process.env.AIP_WORKDIR + '/tried';
if (existsSync(mark)) console.log('{"charged": true}');
else {
  writeFileSync(mark, '');
  console.error(JSON.parse(readFileSync(0, 'utf8')).state.complaint);
  process.exitCode = 3;
}
`;

/** Its script fails with `complaint` on stderr the first time in each run, and works the second. */
export const flaky = (): Files =>
  named(
    'flaky',
    [
      script('charge', { complaint: 'string' }, { charged: 'boolean' }, 'end', {
        script: 'scripts/charge.mjs',
        command: ['node', 'charge.mjs'],
      }),
      end({ charged: 'boolean' }),
    ],
    { 'scripts/charge.mjs': FAILS_ONCE },
  );

/** Four steps to a stage, each stage with a loop and a way out to the end. */
export function long(stages: number): Files {
  const subject = { subject: 'string' };
  const steps = Array.from({ length: stages }, (_, index) => index + 1).flatMap((n) => [
    decision(`judge-${n}`, subject, { [`verdict_${n}`]: choice('pass', 'fix', 'stop') }, `route-${n}`),
    router(`route-${n}`, `verdict_${n}`, { pass: `record-${n}`, fix: `mend-${n}`, stop: 'end' }),
    task(`mend-${n}`, subject, { [`fix_${n}`]: 'string' }, `judge-${n}`),
    task(`record-${n}`, subject, { [`note_${n}`]: 'string' }, n < stages ? `judge-${n + 1}` : 'end'),
  ]);
  return named('long-audit', [...steps, end(subject)], { 'assets/task.md': 'Deal with {subject}.' });
}
