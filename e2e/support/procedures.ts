import { choice, decision, end, NOUL, router, script, skillOf, task } from '../../lib/format/testing/skills.ts';

const PRELUDE = `import fs from 'node:fs';
import { spawn } from 'node:child_process';
const stdin = JSON.parse(fs.readFileSync(0, 'utf8'));
const here = (name) => process.env.AIP_WORKDIR + '/' + name;
const give = (output) => console.log(JSON.stringify(output));
const mark = () => fs.appendFileSync(here('marks'), process.env.AIP_STEP_KEY + '\\n');
const until = async (name) => { while (!fs.existsSync(here(name))) await new Promise((go) => setTimeout(go, 10)); };
`;

export const nodeStep = (name, inputs, outputs, next, rest = {}) =>
  script(name, inputs, outputs, next, { script: 'scripts/work.mjs', command: ['node', 'work.mjs'], ...rest });

/** A skill whose script is `code`, which has `stdin`, `here`, `give`, `mark` and `until` to hand. */
export function nodeSkill(steps, code, files = {}) {
  const skill = skillOf(steps, { 'scripts/work.mjs': PRELUDE + code, 'source/notes.md': '', ...files });
  return { ...skill, 'SKILL.md': skill['SKILL.md'].replace('name: python', 'name: node') };
}

export const oneScript = (code, outputs = {}, rest = {}) =>
  nodeSkill([nodeStep('work', {}, outputs, 'end', rest), end(outputs)], code);

/** A decision; then, if angry, a script; then a task. */
export const triage = ({ code = 'mark(); give({ ticket: 7 });', template = 'Answer {message}' } = {}) =>
  nodeSkill(
    [
      decision('triage', { message: 'string' }, { billing: NOUL, tone: choice('angry', 'calm') }, 'by-tone'),
      router('by-tone', 'tone', { angry: 'escalate', calm: 'reply' }),
      nodeStep('escalate', { message: 'string' }, { ticket: 'integer' }, 'reply'),
      task('reply', { message: 'string' }, { reply: 'string' }, 'end', {
        references: [{ path: 'references/help.md', description: 'Help.' }],
      }),
      end({ billing: 'boolean', reply: 'string' }),
    ],
    code,
    { 'assets/task.md': template, 'references/help.md': 'Be kind.' },
  );

export const INPUT = { message: 'Charged twice' };
export const ANGRY = { billing: true, tone: 'angry' };
export const CALM = { billing: true, tone: 'calm' };
