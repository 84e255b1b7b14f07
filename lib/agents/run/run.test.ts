import { describe, expect, test } from 'vitest';
import { writeTree } from '../../host/testing/scratch.ts';
import { modelServer, TEST_KEY } from '../../models/testing/model-server.ts';
import { agentOf, desk, gives, like, matching } from '../testing/agents.ts';

async function withModel(script, files) {
  const server = await modelServer(script);
  return { ...desk(files, server.env), requests: server.requests, env: server.env };
}
const echo = ({ messages }) => messages.at(-1).text.trim();

describe('stages', () => {
  test('each gets its variables, and outputs keep the order of the inputs', async () => {
    const { run, requests } = await withModel(echo);
    const result = await run(
      {
        'Before All': 'return #inputs',
        Data: 'if input == "a" then while not aip.file.exists("b") do end end; return input:upper() .. before_all',
        System: '{{#if missing}}dropped{{/if}}',
        Instruction: '{{input}} {{data}} {{before_all}}',
        Assistant: 'said {{data}}',
        Output: 'aip.file.save(input, ""); return { input, data, before_all, ai_response.content }',
        'After All': 'return { inputs, #outputs, before_all }',
      },
      ['a', 'b'],
    );
    expect(result).toEqual({
      outputs: [
        ['a', 'A2', 2, 'said A2'],
        ['b', 'B2', 2, 'said B2'],
      ],
      after_all: [['a', 'b'], 2, 2],
      redo_requested: false,
    });
    expect(requests[0].messages).toEqual([
      { role: 'user', text: 'b B2 2\n' },
      { role: 'assistant', text: 'said B2\n' },
    ]);
  });

  test('with no inputs they run once, and with no messages no model is asked', async () => {
    const result = await desk().run({
      'Before All': 'inputs == nil',
      Output: '{ before_all, input == nil, ai_response == nil }',
    });
    expect(result.outputs).toEqual([[true, true, true]]);
  });

  test('a file saved on Windows gives the same prompt', async () => {
    const { run } = await withModel(({ messages }) => messages[0].text);
    const saved = `\uFEFF${agentOf({ Data: '"x"', User: 'a\n{{data}}' }).replaceAll('\n', '\r\n')}`;
    expect((await run(saved)).outputs).toEqual(['a\nx\n']);
  });

  test('CTX names the agent, the run and the task', async () => {
    const { run, dir } = desk();
    const { outputs, after_all } = await run({ Output: 'CTX', 'After All': 'CTX' }, ['a', 'b']);
    expect(outputs[1]).toMatchObject({
      STAGE: 'Output',
      TASK_NUM: 2,
      RUN_NUM: 1,
      AGENT_FILE_STEM: 'test',
      WORKSPACE_DIR: dir,
      RUN_UID: after_all.RUN_UID,
    });
    expect(outputs[0].TASK_UID).not.toBe(outputs[1].TASK_UID);
    expect([after_all.STAGE, after_all.TASK_UID, after_all.PACK_NAME]).toEqual(['AfterAll', undefined, undefined]);
  });

  test('no more inputs are under way than input_concurrency allows', async () => {
    const held = [];
    const { run, requests } = await withModel(
      () =>
        new Promise((answer) => {
          if (held.push(answer) === 3) for (const release of held.splice(0)) release(`${requests.length}`);
        }),
    );
    const { outputs } = await run({ Options: 'input_concurrency = 3', User: 'x' }, [...'abcdef']);
    expect(outputs).toEqual([...'333666']);
  });

  test('pins are replaced by id, and labels set', async () => {
    const { run, events } = desk();
    await run({
      Data: 'aip.run.pin("a", "old"); aip.run.pin("a", 1, { label = "A", content = "new" }); aip.run.set_label("R"); aip.task.set_label("T"); aip.task.pin("b", { n = 1 })',
    });
    const { run: shown, task } = events.find(({ type }) => type === 'task-end');
    expect([shown.label, [...shown.pins.values()]]).toEqual(['R', [{ label: 'A', content: 'new', priority: 1 }]]);
    expect([task.label, task.pins.get('b').content]).toEqual(['T', '{\n  "n": 1\n}']);
  });
});

describe('failures', () => {
  test.for([
    [{ Data: 'local x\nreturn x.y' }, `test.aip:4: Data, input "a.md": attempt to index a nil value (local 'x')`],
    [
      { Data: '', Output: '\nreturn aip.text.trim({})' },
      'test.aip:8: Output, input "a.md": aip.text.trim: content must be a string, not a table',
    ],
    [{ 'Before All': '\nif then' }, "test.aip:4: Before All: unexpected symbol near 'then'"],
    [{ 'After All': 'error({ error = "mine" })' }, 'test.aip:3: After All: mine'],
    [
      { 'After All': 'aip.task.pin("a", "b")' },
      'test.aip:3: After All: aip.task.pin: only Data and Output have a task',
    ],
    [{ Options: '\nmodel = gpt' }, 'test.aip:4: Options: Invalid TOML document'],
    [{ Options: 'input_concurrency = "4"' }, 'test.aip: Options: input_concurrency must be a number, not a string'],
    [{ User: 'a\n{{#each}}' }, 'test.aip:4: Prompt: Handlebars: Parse error'],
    [
      { 'User `cache = {{data.x}}`': 'a' },
      'test.aip:1: Prompt, input "a.md": the heading\'s options came out as `cache = `',
    ],
    [{ Data: 'aip.flow.redo_run()' }, 'aip.flow.redo_run can be returned only from Before All or After All'],
    [{ Data: 'aip.flow.data_response({ date = 1 })' }, 'aip.flow.data_response has the unknown key "date"'],
    [{ 'Before All': 'aip.flow.before_all_response({ inputs = "a" })' }, 'inputs must be a list, not a string'],
    [{ Notes: 'only' }, 'test.aip: There is no stage in this file'],
  ])('%j', ([stages, message]) => expect(desk().run(stages, [{ path: 'a.md' }])).rejects.toThrow(message));

  const failing = {
    Data: 'assert(input ~= "b", "bad"); aip.file.append("log", input)',
    'After All': 'aip.file.append("log", "!")',
  };

  test('the first ends the run', async () => {
    const { run, read } = desk();
    await expect(run({ Options: 'input_concurrency = 1', ...failing }, [...'abc'])).rejects.toThrow('input "b": bad');
    expect(read('log')).toBe('a');
  });

  test('allow_run_on_task_fail makes it an output', async () => {
    const { outputs } = await desk().run({ Options: 'allow_run_on_task_fail = true', ...failing }, [...'abc']);
    expect(outputs).toEqual([null, { error: matching(/bad$/) }, null]);
  });

  test('a request that is under way is dropped when another input fails', async () => {
    const { run } = await withModel((request) =>
      echo(request) === 'a' ? { hang: true } : { status: 400, message: 'refused' },
    );
    await expect(run({ User: '{{input}}' }, ['a', 'b'])).rejects.toThrow(/Model, input "b": .*400: refused/);
  });

  test('a reply that was cut off does not reach Output', async () => {
    const { run, read } = await withModel([{ text: 'half', cutOff: true }], { a: 'whole' });
    await expect(run({ User: 'x', Output: 'aip.file.save("a", ai_response.content)' })).rejects.toThrow(
      'cut short by its token limit',
    );
    expect(read('a')).toBe('whole');
  });
});

describe('flow', () => {
  test.for([
    [{ 'Before All': 'aip.flow.skip("why")', 'After All': 'error("no")' }, { redo_requested: false }],
    [{ Data: 'input == "a" and aip.flow.skip() or 1', Output: 'data' }, like({ outputs: [null, 1] })],
    [
      { Output: 'aip.flow.skip("why")._aipack_' },
      like({ outputs: Array(2).fill({ kind: 'Skip', data: { reason: 'why' } }) }),
    ],
    [
      {
        'Before All': 'aip.flow.before_all_response({ inputs = { 1 }, before_all = 2 })',
        Output: 'input + before_all',
      },
      like({ outputs: [3] }),
    ],
    [
      { 'Before All': 'aip.flow.before_all_response({ inputs = {} })', Output: 'input == nil' },
      like({ outputs: [true] }),
    ],
    [{ 'Before All': 'aip.flow.before_all_response({})', Output: 'input' }, like({ outputs: ['a', 'b'] })],
    [
      { Data: 'aip.flow.data_response({ input = "x", data = input })', Output: 'input .. data', 'After All': 'inputs' },
      like({ outputs: ['xa', 'xb'], after_all: ['a', 'b'] }),
    ],
  ])('%j', async ([stages, expected]) => expect(await desk().run(stages, ['a', 'b'])).toEqual(expected));

  test('a redo reads the file again, and stops at its limit', async () => {
    const { run, read } = desk({
      next: agentOf({
        Options: 'max_redo_count = 1',
        'After All': 'aip.file.save("count", CTX.RUN_FLOW_REDO_COUNT); return aip.flow.redo_run()',
      }),
    });
    await expect(
      run({ 'Before All': 'aip.file.copy("next", "test.aip", { overwrite = true }); return aip.flow.redo_run()' }),
    ).rejects.toThrow('past the limit of 1 times');
    expect(read('count')).toBe('1');
  });
});

describe('options', () => {
  test('later layers win key by key, in both layouts of the config files', async () => {
    const { run, home } = desk({
      '.aipack/config.toml': '\uFEFF[default_options]\r\ntop_p = 0.3\r\n[model_aliases]\r\nb = "local"',
    });
    writeTree(home, {
      '.aipack-base/config-default.toml': '[options]\ninput_concurrency = 5\ntop_p = 0.1\ntemperature = 0.1',
      '.aipack-base/config-user.toml':
        '[options]\ninput_concurrency = 6\n[options.model_aliases]\na = "user"\nb = "user"',
    });
    const { outputs } = await run({
      Options: 'temperature = 1.0\nmodel = "x"\nunknown = 1',
      'Before All': 'aip.flow.before_all_response({ options = { model = "a" } })',
      Data: 'aip.flow.data_response({ data = options.resolved_model, options = { model = "b-high" } })',
      Output: '{ data, options }',
    });
    expect(outputs).toEqual([
      [
        'user',
        like({
          input_concurrency: 6,
          top_p: 0.3,
          temperature: 1,
          resolved_model: 'local-high',
          model_aliases: like({ mini: 'gpt-5.4-mini' }),
        }),
      ],
    ]);
  });

  test('a fault in a config file names it', async () => {
    const { run } = desk({ '.aipack/config.toml': '[options]\ninput_concurrency = 0' });
    await expect(run({ Data: '1' })).rejects.toThrow(/config.toml: options.input_concurrency must be at least 1/);
  });

  test('a key in the base config goes to the model, and not to Lua', async () => {
    const { env, requests } = await modelServer(['ok']);
    const { run, home } = desk({}, { ...env, OPENAI_API_KEY: undefined });
    writeTree(home, { '.aipack-base/config.toml': '[api_keys]\nOPENAI_API_KEY = "from-config"' });
    expect((await run({ User: 'x', Output: 'os.getenv("OPENAI_API_KEY")' })).outputs).toEqual([null]);
    expect(requests[0].key).toBe('from-config');
  });
});

describe('models', () => {
  test.for([
    ['gpt-4o-mini', '/openai/v1/chat/completions', 'gpt-4o-mini', 'OpenAI'],
    ['mini-low', '/openai/v1/responses', 'gpt-5.4-mini', 'OpenAIResp'],
    ['haiku', '/anthropic/v1/messages', 'claude-haiku-4-5', 'Anthropic'],
    ['flash', '/gemini/v1beta/models/gemini-3.7-flash:generateContent', 'gemini-3.7-flash', 'Gemini'],
    ['llama3', '/ollama/api/chat', 'llama3', 'Ollama'],
    ['groq::llama3', '/groq/v1/chat/completions', 'llama3', 'Groq'],
    ['command-r', '/cohere/v2/chat', 'command-r', 'Cohere'],
    ['grok-4', '/xai/v1/chat/completions', 'grok-4', 'Xai'],
    ['deepseek-chat', '/deepseek/v1/chat/completions', 'deepseek-chat', 'DeepSeek'],
    ['fireworks::qwen', '/fireworks/v1/chat/completions', 'accounts/fireworks/models/qwen', 'Fireworks'],
    ['together::a/b', '/together/v1/chat/completions', 'a/b', 'Together'],
    ['genai_1::mine', '/genai_1/v1/chat/completions', 'mine', 'Custom'],
  ])('%s is asked at %s', async ([model, address, model_name, adapter_kind]) => {
    const { run, requests } = await withModel(['hello']);
    const { outputs } = await run({
      Options: `model = "${model}"`,
      System: 'be kind',
      User: 'hi',
      Output: 'ai_response',
    });
    const messages = [
      { role: 'system', text: 'be kind\n' },
      { role: 'user', text: 'hi\n' },
    ];
    expect(requests).toEqual([
      like({ path: expect.stringContaining(address.replace(/^\/openai\//, '/')), model: model_name, messages }),
    ]);
    expect(requests[0].key).toBe(/Ollama|Custom/.test(adapter_kind) ? undefined : TEST_KEY);
    const details = { prompt_tokens_details: expect.any(Object), completion_tokens_details: expect.any(Object) };
    expect(outputs).toEqual([
      like({
        content: 'hello',
        model_name,
        adapter_kind,
        usage: { prompt_tokens: 11, completion_tokens: 7, ...details },
      }),
    ]);
  });

  test('options, cached parts and attachments are sent', async () => {
    const { run, requests } = await withModel([''], { 'a.png': Buffer.from([0x89, 0x50]), 'src/b.ts': 'let b' });
    const { outputs } = await run({
      Options: 'model = "haiku"\ntemperature = 0.5',
      Data: 'aip.flow.data_response({ data = { on = true }, attachments = { { file_source = "a.png" }, { file_source = "src/b.ts" }, { file_source = "none" } } })',
      'User `cache = {{data.on}}`': 'look',
    });
    expect(outputs).toEqual([null]);
    expect(requests[0].body.temperature).toBe(0.5);
    expect(requests[0].body.messages[0].content).toMatchObject([
      { text: 'Attached file: a.png\n' },
      { type: 'image', source: { media_type: 'image/png', data: 'iVA=' } },
      { text: 'Attached file: b.ts, from src/b.ts\n' },
      { text: 'let b' },
      { text: matching(/^Error: the file none could not be attached/) },
      { text: 'look\n', cache_control: { type: 'ephemeral' } },
    ]);
  });
});

describe('sub-agents', () => {
  gives(
    [
      [
        'aip.agent.run("sub", { input = "a", inputs = { "b" }, options = { top_p = 0.5 } })',
        {
          outputs: [
            ['a', 0.5],
            ['b', 0.5],
          ],
          after_all: true,
          redo_requested: false,
        },
      ],
      ['aip.agent.run("main", { agent_base_dir = "sub", input = 1 }).outputs', [[1]]],
      ['aip.agent.run("my@pack/deep/x").outputs', [['my@pack', 'deep/x', 'from the root', ['near']]]],
      ['aip.agent.run("none")', /There is no agent none/],
      ['aip.agent.run("my@pack/../x")', /reaches outside its pack/],
      ['aip.agent.run("test")', /past the limit of 32 deep/],
      ['aip.agent.extract_options({ model = "m", other = 1 })', { model: 'm' }],
      ['aip.agent.extract_options("m")', null],
    ],
    {
      'sub/main.aip': agentOf({ Output: '{ input, options.top_p }', 'After All': 'CTX.PARENT_RUN_UID ~= nil' }),
      '.aipack/pack/custom/my/pack/deep/x.aip': agentOf({
        Output: '{ CTX.PACK_IDENTITY, CTX.PACK_SUB_PATH, (require("m")), aip.agent.run("near").outputs }',
      }),
      '.aipack/pack/custom/my/pack/deep/near.aip': agentOf({ Output: '"near"' }),
      '.aipack/pack/custom/my/pack/lua/m.lua': 'return "from the root"',
    },
  );

  test.for([
    ['req', 0],
    ['res', 1],
  ])('--dry %s reaches them, and ends the run after the first', async ([dry, asked]) => {
    const { run, read, requests } = await withModel(echo, {
      'sub.aip': agentOf({ User: 'x', Output: 'aip.file.save("a", "")' }),
    });
    const ended = run({ 'Before All': 'pcall(aip.agent.run, "sub"); aip.file.save("a", "")' }, undefined, { dry });
    await expect(ended).rejects.toMatchObject({ exitCode: 0, message: matching(/dry run ends after sub/) });
    expect([read('a'), requests.length]).toEqual([undefined, asked]);
  });
});
