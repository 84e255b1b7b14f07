import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { Client, configure } from '../../lib/client/index.ts';
import { choice, decision, end, NOUL, SCORE, skillOf, task } from '../../lib/format/testing/skills.ts';
import { modelServer, TEST_KEY } from '../../lib/models/testing/model-server.ts';
import { chose, noul, result, spelled } from '../../lib/models/testing/scripted-answers.ts';
import { machine } from '../support/machine.ts';
import { ANGRY, CALM, INPUT, triage } from '../support/procedures.ts';
import { serve } from '../support/server.ts';

const TYPESAFE = { TYPESAFE_API_KEY: TEST_KEY };
const LLM = { AIP_DECISION_LLM: 'gpt-4o' };
const SOURCE = { 'source/notes.md': '' };
const now = { 'retry-after': '0' };
const sure = (tone) => ({ answers: { billing: noul(0.99), tone: chose(tone, 0.9) } });
const asking = (question, rest) => skillOf([decision('ask', {}, { q: question }, 'end', rest), end()]);

async function setUp({ where = 'folder', files = triage(), script, env }) {
  const [models, server] = [await modelServer(script), where === 'served' ? await serve() : undefined];
  const box = machine(server, { ...models.env, ...env });
  await server?.publish(files);
  const target = server ? 'demo' : box.skill({ ...files, ...SOURCE });
  return {
    ...box,
    ...models,
    env: box.env,
    run: (input = INPUT, options = {}) => box.client.run(target, input, { workdir: box.cwd, ...options }),
  };
}

describe.each(['folder', 'served'])('a %s run', (where) => {
  test('is decided by TypeSafe, whose name, confidence and tokens go on the record', async () => {
    const { run, client, requests } = await setUp({ where, script: [sure('angry')], env: TYPESAFE });
    const paused = await run();
    expect(paused).toMatchObject({ paused: 'client_task', step: 'reply' });
    expect(requests).toMatchObject([{ key: TEST_KEY, body: { model: 'jev-latest', questions: { billing: NOUL } } }]);
    expect(requests[0].body.state).toEqual({ state: INPUT });
    expect((await client.runRecord(paused)).history[0]).toMatchObject({
      result: { answers: ANGRY },
      attribution: {
        resolver: 'typesafe',
        model: 'jev-1',
        confidence: { billing: 0.99, tone: 0.9 },
        usage: { input_tokens: 11, output_tokens: 7 },
        reviewed: false,
      },
    });
  });

  test('stops for review when the model doubts, and no model is asked to settle it', async () => {
    const script = [{ answers: { billing: noul(0.99), tone: chose('angry', 0.5) } }];
    const { run, client, requests } = await setUp({ where, script, env: TYPESAFE });
    const review = await run(INPUT, { agent: { model: 'gpt-4o', steps: ['reply'] } });
    expect(await client.resume(review)).toMatchObject({ paused: 'review', proposed_answers: ANGRY });
    expect(requests).toHaveLength(1);

    script.push(result({ outputs: { reply: 'Sorry.' } }));
    expect(await client.resume(review, { tone: 'calm' })).toMatchObject({ done: true, state: { reply: 'Sorry.' } });
  });

  test('stands after a failure of the model, to be asked again or answered by hand', async () => {
    const refusal = { status: 401, message: `${TEST_KEY} is wrong` };
    const { run, client, home } = await setUp({ where, script: [refusal, refusal, sure('calm')], env: TYPESAFE });
    const [first, second] = [
      await run().catch((error) => error.toJSON()),
      await run().catch((error) => error.toJSON()),
    ];
    expect(first).toMatchObject({
      error: 'server',
      kind: 'model_failed',
      status: 401,
      step: 'triage',
      resumable: true,
    });
    expect(await client.resume(first.run_id)).toMatchObject({ step: 'reply' });
    expect(await client.resume(second.run_id, CALM)).toMatchObject({ step: 'reply' });

    const runs = path.join(home, '.aip/runs');
    const kept = readdirSync(runs).map((name) => readFileSync(path.join(runs, name), 'utf8'));
    expect(JSON.stringify([first, kept])).not.toContain(TEST_KEY);
  });

  test('has its task done by an agent, which reads a reference and mends a mistyped output', async () => {
    const script = [
      result({ read: 'demo/references/help.md' }),
      result({ outputs: { reply: 3 } }),
      result({ outputs: { reply: 'Hi' } }),
    ];
    const { run, client, requests } = await setUp({ where, script });
    const done = await client.resume(await run(), CALM, { agent: { model: 'haiku', steps: ['reply'] } });
    expect(done.state).toEqual({ billing: true, reply: 'Hi' });
    expect(JSON.stringify(requests[0].messages)).not.toContain('Be kind.');
    expect(requests[1].messages.at(-1).text).toContain('Be kind.');
    expect(requests[2].messages.at(-1).text).toContain('"reply" must be a string');
    expect((await client.runRecord(done)).history.at(-2).attribution).toMatchObject({
      resolver: 'llm',
      model: 'claude-haiku-4-5',
      usage: { input_tokens: 33, output_tokens: 21 },
    });
  });
});

describe('thresholds', () => {
  const level = (confidence, probabilities) => ({ type: 'score', score: 1, confidence, probabilities });
  const outcomeOf = async (question, threshold, script, env) => {
    const files = asking(question, threshold === undefined ? {} : { thresholds: { q: threshold } });
    const { run, client } = await setUp({ files, script, env });
    const outcome = await run({});
    return outcome.done
      ? (await client.runRecord(outcome)).history[0].result.answers.q
      : `review ${outcome.proposed_answers.q}`;
  };

  test.each([
    [NOUL, undefined, noul(0.65), true],
    [NOUL, undefined, noul(0.6499), 'review true'],
    [NOUL, undefined, noul(0.35), false],
    [NOUL, undefined, noul(0.3501), 'review false'],
    [NOUL, undefined, noul(0.5), 'review true'],
    [NOUL, 0, noul(0.5), true],
    [NOUL, 0, noul(0.4999), false],
    [NOUL, 0.5, noul(0), false],
    [NOUL, 0.5, noul(0.9999), 'review true'],
    [choice('a', 'b'), undefined, chose('b', 0.6), 'b'],
    [choice('a', 'b'), undefined, chose('b', 0.5999), 'review b'],
    [choice('a', 'b'), 0, chose('a', 0), 'a'],
    [choice('a', 'b'), 1, chose('a', 1), 'a'],
    [choice('a', 'b'), 1, chose('a', 0.9999), 'review a'],
    [SCORE, undefined, level(0.6, { 0: 0.45, 1: 0.05, 2: 0.5 }), 2],
    [SCORE, undefined, level(0.5999, { 0: 0.1, 1: 0.9 }), 'review 1'],
    [SCORE, 0.3, level(0.3, { 0: 0.5, 1: 0, 2: 0.5 }), 0],
  ])('TypeSafe, case %#: at %2$s', async (question, threshold, answer, expected) => {
    expect(await outcomeOf(question, threshold, [{ answers: { q: answer } }], TYPESAFE)).toBe(expected);
  });

  test.each([
    [NOUL, 'false', 0.65, false],
    [NOUL, 'false', 0.6499, 'review false'],
    [NOUL, 'true', 0.1, 'review true'],
    [choice('a', 'b'), '"b"', 0.6, 'b'],
    [choice('a', 'b'), '"b"', 0.5999, 'review b'],
    [SCORE, '2', 0.6, 2],
    [SCORE, '"0"', 0.5999, 'review 0'],
  ])('a chat model, case %#', async (question, token, chance, expected) => {
    expect(await outcomeOf(question, undefined, [spelled('{"q":', [token, chance], '}')], LLM)).toBe(expected);
  });

  test.each(['haiku', 'flash', 'command-r', 'luna', 'llama3', 'grok-4'])(
    '%s goes to review without log-probabilities, even at a threshold of 0',
    async (AIP_DECISION_LLM) => {
      expect(await outcomeOf(NOUL, 0, ['{"q": true}'], { AIP_DECISION_LLM })).toBe('review true');
    },
  );
});

describe('TypeSafe', () => {
  test('is asked again after 429, 5xx and a time-out', async () => {
    const script = [{ status: 429, headers: now }, { status: 503, headers: now }, sure('calm')];
    expect(await (await setUp({ script, env: TYPESAFE })).run()).toMatchObject({ step: 'reply' });
    const slow = await setUp({ script: () => ({ hang: true }), env: { ...TYPESAFE, AIP_MODEL_TIMEOUT: '0.05' } });
    await expect(slow.run()).rejects.toMatchObject({
      kind: 'model_failed',
      message: expect.stringMatching(/timed out/),
    });
  });

  test.each([
    { raw: '<html>' },
    { answers: { billing: noul(0.9) } },
    { answers: { billing: noul(1.5), tone: chose('calm', 0.9) } },
    { answers: { billing: noul(0.9), tone: noul(0.9) } },
    { answers: { billing: noul(0.9), tone: chose('sad', 0.9) } },
  ])('records nothing of the malformed reply %j', async (reply) => {
    const { run, client } = await setUp({ script: [reply], env: TYPESAFE });
    const error = await run().catch((failure) => failure.toJSON());
    expect(error).toMatchObject({ kind: 'model_failed', resumable: true });
    expect(await client.runRecord(error.run_id)).toMatchObject({ version: 1, pause: { kind: 'decision' } });
  });

  test('is given the history only by a step that asks for it', async () => {
    const files = skillOf([
      decision('one', {}, { a: NOUL }, 'two'),
      decision('two', {}, { b: NOUL }, 'end', { history: true }),
      end(),
    ]);
    const { run, requests } = await setUp({
      files,
      script: () => ({ answers: { a: noul(1), b: noul(0) } }),
      env: TYPESAFE,
    });
    await run({});
    expect(requests.map(({ body }) => body.state.history?.map(({ step }) => step))).toEqual([undefined, ['one']]);
  });
});

describe('a chat model', () => {
  test('is held to the labels, and corrected twice at most', async () => {
    const script = ['{"q": "c"}', 'I pick b', '```json\n{"q": "b", "why": "so"}\n```', 'no', 'no', 'no'];
    const { run, requests } = await setUp({ files: asking(choice('a', 'b')), script, env: LLM });
    expect(await run({})).toMatchObject({ proposed_answers: { q: 'b' } });
    expect(requests[0].body.response_format.json_schema.schema.properties.q.enum).toEqual(['a', 'b']);
    await expect(run({})).rejects.toThrow('gave no usable answer');
    expect(requests).toHaveLength(6);
  });

  test('has no confidence in a yes that it thought unlikely', async () => {
    const { run } = await setUp({ files: asking(NOUL), script: [spelled('{"q":', ['true', 0.12], '}')], env: LLM });
    expect((await run({})).review).toMatchObject([{ reason: 'the model gave no confidence' }]);
  });

  test('is asked without what its provider refuses, and from then on', async () => {
    const script = ({ body }) => (body.logprobs ? { status: 400, message: 'no logprobs' } : '{"q": true}');
    const { run, requests } = await setUp({ files: asking(NOUL), script, env: { AIP_DECISION_LLM: 'groq::m' } });
    expect([(await run({})).paused, (await run({})).paused]).toEqual(['review', 'review']);
    expect(requests.map(({ body }) => body.logprobs)).toEqual([true, undefined, undefined]);
  });

  test("keeps its key, and the agent's, from scripts", async () => {
    const code = 'fs.writeFileSync(here("env"), JSON.stringify(process.env)); give({ ticket: 1 })';
    const script = [spelled('{"billing":', ['true', 1], ',"tone":"', ['angry', 1], '"}'), result({ decline: 'No.' })];
    const { run, read } = await setUp({ files: triage({ code }), script, env: { ...LLM, ...TYPESAFE } });
    await run(INPUT, { agent: { model: 'haiku', steps: ['reply'] } });
    const inherited = Object.keys(JSON.parse(read('env')));
    expect(inherited.filter((name) => /^(OPENAI|ANTHROPIC|TYPESAFE|GROQ)_API_KEY/.test(name))).toEqual([
      'GROQ_API_KEY',
    ]);
  });

  test('decides in place of TypeSafe until a TypeSafe key is saved again', async () => {
    const script = ({ protocol }) => (protocol === 'typesafe' ? { answers: { q: noul(1) } } : '{"q": true}');
    const { env, skill, requests } = await setUp({ script });
    const dir = skill({ ...asking(NOUL), ...SOURCE });
    for (const change of [{ decisionModelKey: 'key-1' }, { decisionLlm: 'haiku' }, { decisionModelKey: 'key-2' }]) {
      configure(change, env);
      await new Client({ env }).run(dir);
    }
    expect(requests.map(({ key }) => key)).toEqual(['key-1', TEST_KEY, 'key-2']);
  });
});

describe('an agent', () => {
  const files = skillOf([
    task('draft', {}, { points: 'list[*]' }, 'approve'),
    task('approve', {}, { ok: 'boolean' }, 'end'),
    end(),
  ]);
  const agent = { model: 'gpt-4o', steps: ['draft'] };

  test('performs only the tasks that are named', async () => {
    const { run, requests } = await setUp({ files, script: [result({ outputs: { points: [1] } })] });
    expect(await run({}, { agent })).toMatchObject({ paused: 'client_task', step: 'approve' });
    expect(requests).toHaveLength(1);
    await expect(run({}, { agent: { ...agent, steps: ['drafts'] } })).rejects.toThrow(
      'Its tasks are "draft", "approve"',
    );
  });

  test.each([
    ['gpt-4o', { type: 'json_object' }],
    ['genai_1::m', { type: 'json_schema', json_schema: { strict: false } }],
  ])('holds %s to as much of an open output as its provider can', async (model, response_format) => {
    const { run, requests } = await setUp({ files, script: [result({ outputs: { points: [1] } })] });
    await run({}, { agent: { ...agent, model } });
    expect(requests[0].body).toMatchObject({ response_format });
    expect(requests[0].body).not.toHaveProperty('strictJsonSchema');
  });

  test('may decline, which leaves the pause standing', async () => {
    const { run, client } = await setUp({ files, script: [result({ decline: 'It needs a phone call.' })] });
    const paused = await run({}, { agent });
    expect(paused).toMatchObject({ step: 'draft', declined: { model: 'gpt-4o', reason: 'It needs a phone call.' } });
    expect(await client.resume(paused, { points: [] })).toMatchObject({ step: 'approve' });
  });

  test('is sent no file but the references of its task', async () => {
    const { run, requests } = await setUp({ files, script: () => result({ read: 'demo/SKILL.md' }) });
    await expect(run({}, { agent })).rejects.toMatchObject({ kind: 'model_failed' });
    expect(JSON.stringify(requests)).not.toContain('aip-version');
  });
});
