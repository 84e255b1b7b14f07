import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { stringify } from 'yaml';
import { pick, random } from './measure.mjs';
import { AIP, environment, node, ROOT } from './product.mjs';

export const BILLING = path.join(ROOT, 'examples/billing-support');

const SYLLABLES = 'ba co di fu ga he ji ko lu ma ne po qua ri so tu ve wi xo zy'.split(' ');
export const word = () => pick(SYLLABLES) + pick(SYLLABLES) + pick(SYLLABLES);

/** @param {number} count */
export const words = (count) => Array.from({ length: count }, word).join(' ');

/** @param {Record<string, string>} types */
export const fields = (types) => Object.entries(types).map(([name, type]) => ({ name, type }));

/**
 * @param {string} name
 * @param {Record<string, string>} inputs
 * @param {Record<string, string>} outputs
 * @param {string} next
 */
export const task = (name, inputs, outputs, next) => ({
  name,
  kind: 'client_task',
  description: words(6),
  template: 'assets/task.md',
  inputs: fields(inputs),
  outputs: fields(outputs),
  inputs_to: next,
});

/** @type {string | undefined} */
let runtimeBlock;

/**
 * A skill's files, by path.
 * @param {string} name
 * @param {object[]} steps those before the end
 */
export function skillOf(name, steps) {
  runtimeBlock ??= node(environment(), AIP, 'runtime');
  const head = stringify({ name, description: words(20), metadata: { 'aip-version': '0.6a1' } });
  const body = stringify({
    purpose: words(30),
    trigger_when: [words(10)],
    steps: [...steps, { name: 'end', kind: 'end', inputs: [] }],
  });
  return {
    'SKILL.md': `---\n${head}---\n${runtimeBlock}\n\`\`\`yaml\n${body}\`\`\`\n`,
    'assets/task.md': words(20),
    'source/notes.md': '',
  };
}

/** @param {Record<string, string>} files */
export const uploadOf = (files) => ({
  files: Object.entries(files).map(([name, text]) => ({ path: name, bytes_b64: Buffer.from(text).toString('base64') })),
});

/**
 * @param {string} dir
 * @param {Record<string, string>} files
 */
export function writeSkill(dir, files) {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(dir, name)), { recursive: true });
    writeFileSync(path.join(dir, name), text);
  }
  return dir;
}

export const startBody = () => ({ name: 'billing-support', input: { message: words(12) } });
export const CALM = { billing: true, tone: 'calm' };

/**
 * Start, decide, answer the task: three durable calls.
 * @param {import('./product.mjs').Call} call
 */
export async function wholeRun(call) {
  let reply = await call('/runs', startBody());
  for (const answer of [CALM, { reply: words(12) }])
    reply = await call(`/runs/${reply.run_id}/result`, { version: reply.version, answer });
  if (!reply.done) throw new Error('The run did not finish');
}

/** @param {string | undefined} paused */
function variedAnswer(paused) {
  const tone = random() < 0.3 ? 'angry' : 'calm';
  const attribution = { resolver: 'llm', model: 'scripted', confidence: { billing: 0.99, tone: 0.5 + random() / 2 } };
  if (paused === 'decision') return { answer: { billing: true, tone }, ...(random() < 0.8 && { attribution }) };
  if (paused === 'review') return { answer: { tone } };
  if (paused === 'client_task') return { answer: { reply: words(8) } };
  return {
    answer: random() < 0.03 ? { error: 'script_failed', exit_code: 1 } : { output: { ticket_id: 1, queue: 'tier2' } },
  };
}

/**
 * Adds runs of billing-support with every kind of history, a few of them left paused or failed.
 * @param {import('./product.mjs').Call} call
 * @param {number} count
 */
export async function addRuns(call, count) {
  let started = 0;
  const client = async () => {
    while (started++ < count) {
      let reply = await call('/runs', startBody());
      while (reply.paused === 'execute' || (reply.paused && random() > 0.02)) {
        reply = await call(`/runs/${reply.run_id}/result`, { version: reply.version, ...variedAnswer(reply.paused) });
      }
    }
  };
  await Promise.all(Array.from({ length: 96 }, client));
}
