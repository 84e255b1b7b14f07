// `aip run` on .aip agents, start-up included.
import { execFile } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { inTurns, limitRow, median, ms, random, ratioRow, timed, whole } from '../support/measure.mjs';
import { startModel } from '../support/model.mjs';
import { AIP, environment } from '../support/product.mjs';

const [FILES, CONCURRENCY, CALL_MS] = [1_000, 32, 100];
const IDEAL_MS = Math.ceil(FILES / CONCURRENCY) * CALL_MS;
const MOST = 1.2;

const lua = (/** @type {string} */ code) => `\`\`\`lua\n${code}\n\`\`\``;
const PROOF = `# Options
\`\`\`toml
model = "gpt-4o-mini"
input_concurrency = ${CONCURRENCY}
\`\`\`
# Data
${lua('return { content = aip.file.load(input.path).content }')}
# Instruction
Proofread {{input.path}}:
{{data.content}}
# Output
${lua(`local content = aip.md.outer_block_content_or_raw(ai_response.content)
aip.file.save(input.path, aip.text.ensure_single_ending_newline(content))
return "File saved: " .. input.path`)}
`;
const COUNT = `# Before All
${lua(`local inputs = {}
for number = 1, tonumber(os.getenv("INPUTS")) do inputs[number] = " item " .. number end
return aip.flow.before_all_response({ inputs = inputs })`)}
# Data
${lua('return { name = aip.text.trim(input) }')}
# Output
${lua('return data.name')}
`;
const REPORT_MEMORY = 'data:text/javascript,process.on("exit",()=>console.error("KB",process.resourceUsage().maxRSS))';

/**
 * Gives the most memory that it held, in MB.
 * @param {NodeJS.ProcessEnv} env
 * @param {number} inputs
 * @param {string[]} args
 */
async function run(env, inputs, ...args) {
  const command = ['--import', REPORT_MEMORY, AIP, 'run', ...args];
  const { stderr } = await promisify(execFile)(process.execPath, command, { env, cwd: env.HOME });
  if (!stderr.includes(`${inputs} of ${inputs} done`)) throw new Error(stderr);
  return Number(/KB (\d+)/.exec(stderr)?.[1]) / 1024;
}

export default async function* agents() {
  const page = () => Array.from({ length: 100 }, random).join(' ');
  const reply = JSON.stringify({ choices: [{ index: 0, message: { content: page() }, finish_reason: 'stop' }] });
  const url = await startModel(CALL_MS, () => reply);
  const env = environment({ OPENAI_BASE_URL: url, OPENAI_API_KEY: 'benchmark-key' });
  const inHome = (/** @type {string} */ name) => path.join(env.HOME ?? '', name);
  mkdirSync(inHome('pages'));
  for (let number = 0; number < FILES; number++) writeFileSync(inHome(`pages/${number}.md`), page());
  writeFileSync(inHome('proof.aip'), PROOF);
  writeFileSync(inHome('count.aip'), COUNT);

  /** @type {number[]} */
  const memory = [];
  const took = await median(3, async () => memory.push(await run(env, FILES, 'proof.aip', '-f', 'pages/*.md')));
  yield {
    work: `Proofread ${whole(FILES)} files, ${CONCURRENCY} at once, with a model at ${CALL_MS} ms a call`,
    result: `${ms(took)}, ${(took / IDEAL_MS).toFixed(2)}x the ideal ${ms(IDEAL_MS)}`,
    target: `${MOST}x`,
    met: took <= IDEAL_MS * MOST,
  };
  yield limitRow('Its peak memory', Math.max(...memory), 250, (value) => `${whole(value)} MB`);

  const counting = (/** @type {number} */ inputs) => () =>
    timed(() => run({ ...env, INPUTS: `${inputs}` }, inputs, 'count.aip'));
  yield ratioRow(
    '10,000 inputs with no model, against 1,000',
    ...(await inTurns(3, counting(10_000), counting(1_000))),
    11,
  );
  yield { work: 'One input with no model', result: ms(await median(5, counting(1))) };
}
