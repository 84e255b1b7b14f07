import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { stringify } from 'yaml';
import { formatIssue } from '../issues.ts';
import { RUNTIME_BLOCK } from '../runtime-block.ts';
import { getResources } from '../steps.ts';
import { validateSkill } from '../validate.ts';

export const sha256 = (data) => createHash('sha256').update(data).digest('hex');

export const FRONTMATTER = `name: demo
description: A skill for tests.
metadata:
  aip-version: "0.6a1"
`;

export const skillMd = (body, frontmatter = FRONTMATTER) =>
  `---\n${frontmatter}---\n\n${RUNTIME_BLOCK}\n\n\`\`\`yaml\n${body}\`\`\`\n`;

/** From paths and their text or bytes. A path whose content is undefined is left out. */
export const folderOf = (files, rest = {}) => ({
  name: 'demo',
  directories: ['source'],
  files: Object.entries(files)
    .filter(([, content]) => content !== undefined)
    .map(([path, content]) => ({ path, bytes: new Uint8Array(Buffer.from(content)), mode: 0o644 })),
  ...rest,
});

export const validate = (files, rest = {}) => validateSkill(folderOf(files, rest), sha256);

/** `{ a: 'string' }`, as a step's inputs or outputs. */
const fields = (types) => Object.entries(types).map(([name, type]) => ({ name, type }));

export const NOUL = { type: 'noul', instructions: 'Is it so?' };
export const choice = (...labels) => ({
  type: 'choice',
  instructions: 'Which?',
  criteria: Object.fromEntries(labels.map((label) => [label, null])),
});
export const SCORE = { type: 'score', instructions: 'How much?', criteria: ['none', 'some', 'much'] };

const working = (kind, name, inputs, inputs_to) => ({
  name,
  kind,
  description: name,
  inputs: fields(inputs),
  inputs_to,
});

export const decision = (name, inputs, questions, next, rest = {}) => ({
  ...working('decision', name, inputs, next),
  questions,
  ...rest,
});

export const script = (name, inputs, outputs, next, rest = {}) => ({
  ...working('execution', name, inputs, next),
  script: 'scripts/work.py',
  outputs: fields(outputs),
  ...rest,
});

export const task = (name, inputs, outputs, next, rest = {}) => ({
  ...working('client_task', name, inputs, next),
  template: 'assets/task.md',
  outputs: fields(outputs),
  ...rest,
});

export const router = (name, branch_on, branches) => ({ name, kind: 'router', description: name, branch_on, branches });

export const end = (inputs = {}) => ({ name: 'end', kind: 'end', inputs: fields(inputs) });

/** A whole skill around some steps. Each file that they name is empty, unless `files` gives it. */
export function skillOf(steps, files = {}) {
  const body = { purpose: 'Test.', trigger_when: ['Always.'], requires: { interpreter: { name: 'python' } }, steps };
  const named = steps.flatMap((step) => getResources({ assets: [], references: [], ...step }));
  return {
    'SKILL.md': skillMd(stringify(body, { aliasDuplicateObjects: false })),
    ...Object.fromEntries(named.map(({ path }) => [path, ''])),
    ...files,
  };
}

export function valid({ procedure, issues }) {
  if (!procedure) throw new Error(issues.map(formatIssue).join('\n'));
  return procedure;
}

export const procedureOf = (steps, files = {}) => valid(validate(skillOf(steps, files)));

export const EXAMPLES = fileURLToPath(new URL('../../../examples', import.meta.url));

export function readExample(name) {
  const root = `${EXAMPLES}/${name}`;
  const paths = readdirSync(root, { recursive: true }).filter((path) => statSync(`${root}/${path}`).isFile());
  const files = Object.fromEntries(paths.map((path) => [path, readFileSync(`${root}/${path}`)]));
  return folderOf(files, { name, directories: [] });
}
