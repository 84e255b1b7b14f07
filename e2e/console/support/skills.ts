import { stringify } from 'yaml';
import { RUNTIME_BLOCK } from '../../../lib/format/runtime-block.ts';

type Files = Record<string, string>;

const fields = (types: Record<string, string>) => Object.entries(types).map(([name, type]) => ({ name, type }));

function skill(name: string, description: string, steps: object[], files: Files): Files {
  const head = stringify({ name, description, metadata: { 'aip-version': '0.6a1' } });
  const body = stringify(
    {
      purpose: description,
      trigger_when: ['A test needs it.'],
      requires: { interpreter: { name: 'node' } },
      steps: steps.map((step) => ({ description, ...step })),
    },
    { aliasDuplicateObjects: false },
  );
  return { 'SKILL.md': `---\n${head}---\n\n${RUNTIME_BLOCK}\n\n\`\`\`yaml\n${body}\`\`\`\n`, ...files };
}

const task = (name: string, inputs: object[], outputs: object[], inputs_to: string) => ({
  name,
  kind: 'client_task',
  template: 'assets/task.md',
  ...{ inputs, outputs, inputs_to },
});

const EVERY_TYPE = fields({
  note: 'string',
  count: 'integer',
  price: 'float',
  urgent: 'boolean',
  extra: 'object',
  tags: 'list[*]',
});

/** Takes an input of every type, asks for a `flag`, an `amount` and a `remark`, and routes on the flag. */
export const everyType = (description = 'Asks for a value of every type.'): Files =>
  skill(
    'every-type',
    description,
    [
      task('ask', EVERY_TYPE, fields({ flag: 'boolean', amount: 'integer', remark: 'string' }), 'by-flag'),
      { name: 'by-flag', kind: 'router', branch_on: 'flag', branches: { true: 'explain', false: 'end' } },
      task('explain', [], fields({ why: 'string' }), 'end'),
      { name: 'end', kind: 'end', inputs: EVERY_TYPE },
    ],
    { 'assets/task.md': 'The note says: {note}' },
  );

/** Its script fails with `complaint` on stderr the first time in each run, and works the second. */
export const flaky = (): Files =>
  skill(
    'flaky',
    'Charges a card, at the second try.',
    [
      {
        name: 'charge',
        kind: 'execution',
        script: 'scripts/charge.mjs',
        command: ['node', 'charge.mjs'],
        inputs: fields({ complaint: 'string' }),
        outputs: fields({ charged: 'boolean' }),
        inputs_to: 'end',
      },
      { name: 'end', kind: 'end', inputs: fields({ charged: 'boolean' }) },
    ],
    {
      'scripts/charge.mjs': `import { existsSync, readFileSync, writeFileSync } from 'node:fs';
const mark = process.env.AIP_WORKDIR + '/tried';
if (existsSync(mark)) console.log('{"charged": true}');
else {
  writeFileSync(mark, '');
  console.error(JSON.parse(readFileSync(0, 'utf8')).state.complaint);
  process.exitCode = 3;
}
`,
    },
  );

/** Stages of four steps, each with a loop and a way out to the end. */
export function long(size: number): Files {
  const stages = Math.floor((size - 1) / 4);
  const subject = fields({ subject: 'string' });
  const steps = Array.from({ length: stages }, (_, index) => {
    const [n, next] = [index + 1, index + 1 < stages ? `judge-${index + 2}` : 'end'];
    const verdict = {
      type: 'choice',
      instructions: 'How does it stand?',
      criteria: { pass: null, fix: null, stop: null },
    };
    return [
      {
        name: `judge-${n}`,
        kind: 'decision',
        inputs: subject,
        questions: { [`verdict_${n}`]: verdict },
        inputs_to: `route-${n}`,
      },
      {
        name: `route-${n}`,
        kind: 'router',
        branch_on: `verdict_${n}`,
        branches: { pass: `record-${n}`, fix: `mend-${n}`, stop: 'end' },
      },
      task(`mend-${n}`, subject, fields({ [`fix_${n}`]: 'string' }), `judge-${n}`),
      task(`record-${n}`, subject, fields({ [`note_${n}`]: 'string' }), next),
    ];
  }).flat();
  return skill(
    'long-audit',
    'Checks a subject in many stages.',
    [...steps, { name: 'end', kind: 'end', inputs: subject }],
    {
      'assets/task.md': 'Deal with {subject}.',
    },
  );
}
