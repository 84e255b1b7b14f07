// A valid skill, and ways to put a mistake in it.
import { skillMd, validate } from './skills.ts';

export const BODY = `purpose: Answer a message.
trigger_when: [A message arrives.]
requires: {interpreter: {name: node}}
steps:
  - name: triage
    kind: decision
    description: Read it.
    inputs: [{name: message, type: string}]
    questions:
      tone:
        type: choice
        instructions: Which tone?
        criteria: {angry: Upset., calm: Polite.}
    thresholds: {tone: 0.7}
    inputs_to: by-tone
  - name: by-tone
    kind: router
    description: Route it.
    branch_on: tone
    branches:
      angry: escalate
      calm: reply
  - name: escalate
    kind: execution
    description: File it.
    inputs: [{name: tone, type: string}]
    script: scripts/file.mjs
    command: [node, file.mjs]
    outputs: [{name: ticket, type: integer}]
    inputs_to: end # after a ticket
  - name: reply
    kind: client_task
    description: Answer it.
    inputs: [{type: string, name: message}]
    template: assets/reply.md
    assets: [assets/policy.md]
    outputs: [{name: text, type: string}]
    inputs_to: end # after a reply
  - name: end
    kind: end
    inputs: []
`;

export const SKILL = {
  'SKILL.md': skillMd(BODY),
  'scripts/file.mjs': '',
  'assets/reply.md': 'Answer {message}\nby {assets[policy]}',
  'assets/policy.md': 'Be kind.',
};

/** Marks, in a file's text, the place at which its issue must point. */
export const HERE = '▸';

export function edit(from, to, path = 'SKILL.md') {
  if (!SKILL[path].includes(from)) throw new Error(`${path} has no ${from}`);
  return { [path]: SKILL[path].replace(from, () => to) };
}

export const whole = (text) => ({ 'SKILL.md': text });
export const addToFrontmatter = (line) => edit('metadata:', `${line}\nmetadata:`);
export const addStep = (step) => edit('    inputs: []\n', `    inputs: []\n  - ${HERE}${step}\n`);
export const spareTask = (name, next) =>
  `{name: ${name}, kind: client_task, description: x, inputs: [], template: assets/policy.md, outputs: [{name: spare, type: string}], inputs_to: ${next}}`;

export function run(changes, rest = {}) {
  const files = { ...SKILL, ...changes };
  let place = { line: 1, column: 1 };
  for (const [path, text] of Object.entries(files)) {
    if (typeof text !== 'string' || !text.includes(HERE)) continue;
    const lines = text.slice(0, text.indexOf(HERE)).split('\n');
    place = { path, line: lines.length, column: lines.at(-1).length + 1 };
    files[path] = text.replace(HERE, '');
  }
  return { ...validate(files, rest), place };
}
