// `aip run --batch`, start-up included, against a model on loopback that takes a fixed time.
import { execFile } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { median, ms, random } from '../support/measure.mjs';
import { startModel } from '../support/model.mjs';
import { AIP, node, startServer } from '../support/product.mjs';

const [ROWS, CONCURRENCY, CALL_MS] = [1_000, 32, 50];
const IDEAL_MS = Math.ceil(ROWS / CONCURRENCY) * CALL_MS;
const MOST = 1.3;

const PROCEDURE = `purpose: Sort messages.
trigger_when: [A message arrives.]
steps:
  - name: sort
    kind: decision
    description: Is it about billing?
    inputs: [{ name: message, type: string }]
    questions: { billing: { type: noul, instructions: Is it about billing? } }
    inputs_to: end
  - { name: end, kind: end, inputs: [{ name: billing, type: boolean }] }
`;
const tokens = ['{"billing":', 'true', '}'].map((token) => ({ token, logprob: -0.01, top_logprobs: [] }));
const TYPESAFE_REPLY = JSON.stringify({ model: 'bench', answers: { billing: { type: 'noul', noul: 0.99 } } });
const CHAT_REPLY = JSON.stringify({
  choices: [{ message: { content: '{"billing":true}' }, logprobs: { content: tokens }, finish_reason: 'stop' }],
});

/**
 * @param {string} target
 * @param {NodeJS.ProcessEnv} env
 */
async function runBatch(target, env) {
  const args = [AIP, 'run', target, '--batch', 'rows.csv', '--concurrency', String(CONCURRENCY), '--fresh'];
  const { stderr } = await promisify(execFile)(process.execPath, args, { env, cwd: env.HOME });
  if (!stderr.includes(' 0 paused, 0 failed')) throw new Error(stderr);
}

export default async function* batch() {
  const { env } = await startServer();
  const url = await startModel(CALL_MS, (route) => (route.endsWith('/systemone') ? TYPESAFE_REPLY : CHAT_REPLY));
  const inHome = (/** @type {string} */ name) => path.join(env.HOME ?? '', name);
  node(env, AIP, 'new', 'sort');
  const skill = inHome('sort/SKILL.md');
  writeFileSync(skill, readFileSync(skill, 'utf8').replace(/(?<=```yaml\n).*(?=```)/s, PROCEDURE));
  writeFileSync(
    inHome('rows.csv'),
    ['message', ...Array.from({ length: ROWS }, () => `Invoice ${random()}`)].join('\n'),
  );
  node(env, AIP, 'publish', './sort');

  const models = {
    TypeSafe: { TYPESAFE_BASE_URL: url, TYPESAFE_API_KEY: 'benchmark-key' },
    'a chat model': { GENAI_1_ENDPOINT: url, AIP_DECISION_LLM: 'genai_1::bench', AIP_KEYCHAIN: 'off' },
  };
  for (const [where, target] of Object.entries({ 'from a folder': './sort', 'on a server': 'sort' })) {
    for (const [name, variables] of Object.entries(models)) {
      const took = await median(3, () => runBatch(target, { ...env, ...variables }));
      yield {
        work: `1,000 rows ${where}, ${CONCURRENCY} at once, ${name} at ${CALL_MS} ms a call`,
        result: `${ms(took)}, ${(took / IDEAL_MS).toFixed(2)}x the ideal ${ms(IDEAL_MS)}`,
        target: `${MOST}x`,
        met: took <= IDEAL_MS * MOST,
      };
    }
  }
}
