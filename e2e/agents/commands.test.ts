import { existsSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { writeTree } from '../../lib/host/testing/scratch.ts';
import { TEST_KEY } from '../../lib/models/testing/model-server.ts';
import { agentMachine, agentOf } from '../support/agents.ts';
import { eventually } from '../support/machine.ts';

const FENCE = '```';
const PROOFREADER = agentOf({
  Data: 'return { file_content = aip.file.load(input.path).content }',
  Instruction: `Proofread \`{{input.path}}\`:\n\n${FENCE}\n{{data.file_content}}\n${FENCE}`,
  Output: `local content = aip.md.outer_block_content_or_raw(ai_response.content)
    aip.file.save(input.path, aip.text.ensure_single_ending_newline(content))
    return "File saved: " .. input.path`,
});
const fenced = ({ messages }) => messages[0].text.replace(/^.*\n\n/, '').replace('teh', 'the');
const ECHO = agentOf({ Output: 'input.path or input' });
const lines = ({ stdout }) => stdout.trimEnd().split('\n').sort();

describe('aip run', () => {
  test('proofreads each file of a glob, in place', async () => {
    const files = { 'src/a.js': '// teh <a> & "b"\n', 'src/déjà vu/b c.js': '// teh é\n', 'src/c.ts': 'teh' };
    const box = await agentMachine({ 'my-agents/first.aip': PROOFREADER, ...files }, { script: fenced });
    const run = await box.aip('run', './my-agents/first.aip', '-f', 'src/**/*.js');
    expect(run).toMatchObject({ code: 0, stderr: expect.stringContaining('2 of 2 done, 22 tokens in, 14 out') });
    expect(lines(run)).toEqual(['File saved: src/a.js', 'File saved: src/déjà vu/b c.js']);
    expect(Object.keys(files).map(box.read)).toEqual(['// the <a> & "b"\n', '// the é\n', 'teh']);
    expect(box.read('.aipack/config.toml')).toContain('[options]');
  });

  test.for([
    [
      ['some/agent.aip', '-i', 'input 1', '--input', 'input 2'],
      ['input 1', 'input 2'],
    ],
    [['some/agent', '-s', '-f', './README.md'], ['README.md']],
    [
      ['proof-rs-comments', '--ni', '-f', 'README.md'],
      ['README.md', 'docs/README.md'],
    ],
    [['LOUD.AIP', '-f', '**/*.md', '-f', '!docs/**'], ['README.md']],
  ])('%j gives its inputs', async ([args, expected]) => {
    const agents = { 'some/agent.aip': ECHO, 'proof-rs-comments/main.aip': ECHO, 'LOUD.AIP': ECHO };
    const box = await agentMachine({ ...agents, 'README.md': '', 'docs/README.md': '' });
    expect(lines(await box.aip('run', ...args))).toEqual(expected);
  });

  test('with no Output, the reply is printed, and then what After All gives', async () => {
    const box = await agentMachine({ 'a.aip': agentOf({ User: 'teh end', 'After All': '#outputs .. " in all"' }) });
    expect((await box.aip('run', 'a.aip')).stdout).toBe('the end\n1 in all\n');
  });

  test('an output that is cut within a character is printed', async () => {
    const box = await agentMachine({
      'a.aip': agentOf({ Output: 'local cut = input:sub(1, 4); aip.task.set_label(cut); return cut' }),
    });
    expect((await box.aip('run', 'a.aip', '-i', 'café')).stdout).toBe('caf\uFFFD\n');
  });

  test.for([
    [['a.aip', '-i', 'x', '-f', 'y'], 2, 'cannot be used with'],
    [['a.aip', '-f', 'a.aip', 'b.aip'], 2, 'Put quotes around the glob'],
    [['a.aip', '--dry', 'all'], 2, 'Allowed choices are req, res'],
    [['a.aip', '--delegate'], 2, '--delegate is for procedures'],
    [['a.aip', '-f', '*.none'], 1, '-f "*.none" matches no file'],
    [['b.aip'], 1, 'There is no agent b.aip'],
    [['no@pack'], 1, '`aip install no@pack` fetches it'],
    [['a.aip', '-i', 'x'], 1, 'aip: a.aip:4: Data, input "x": no good'],
  ])('%j exits %i', async ([args, code, message]) => {
    const box = await agentMachine({ 'a.aip': agentOf({ Data: '\nerror("no good")' }) });
    expect(await box.aip('run', ...args)).toMatchObject({ code, stdout: '', stderr: expect.stringContaining(message) });
  });

  test('-w runs again at each change, even after a failure, and -o opens the file', async () => {
    const files = { 'a.aip': agentOf({ Output: 'error("broken")' }), 'edit.sh': 'echo "$1" > opened' };
    const box = await agentMachine(files, { variables: { VISUAL: 'sh edit.sh' } });
    const { seen } = box.launch(['run', 'a.aip', '-w', '-o']);
    await eventually(() => expect(seen.stderr).toMatch(/broken\nWatching/));
    box.write({ 'a.aip': agentOf({ Output: '"mended"' }) });
    await eventually(() => expect(seen.stdout).toContain('mended\n'));
    await eventually(() => expect(box.read('opened')).toBe(`${path.join(box.cwd, 'a.aip')}\n`));
  });
});

describe('the bundled packs', () => {
  test.for([
    ['as it was sent', (text) => text],
    ['in a fence', (text) => `${FENCE}md\n${text.trim()}\n${FENCE}`],
  ])('demo@proof changes only the words, when the reply comes %s', async ([, wrap]) => {
    const script = ({ messages }) => wrap(messages[1].text.replace('teh', 'the').replaceAll('\r', ''));
    const box = await agentMachine({ 'README.md': '\uFEFF  teh café\r\nends\r\n\r\n' }, { script });
    expect((await box.aip('run', 'demo@proof', '-f', './README.md')).stdout).toBe('Corrected: README.md\n');
    expect(box.read('README.md')).toBe('\uFEFF  the café\r\nends\r\n\r\n');
  });

  test('demo@proof keeps the file when the reply is blank', async () => {
    const box = await agentMachine({ 'a.md': 'text' }, { script: [' \n'] });
    expect((await box.aip('run', 'demo@proof', '-f', 'a.md')).code).toBe(1);
    expect(box.read('a.md')).toBe('text');
  });

  test('core@proof-rs writes nothing in a dry run, and never changes code', async () => {
    const source = '\nfn main() {\n    // teh start\n}\n';
    const box = await agentMachine({ 'src/main.rs': source, 'b.rs': '// ok\nlet teh = 1;\n' });
    const proof = (...flags) => box.aip('run', 'core@proof-rs', '-f', 'src/**/*.rs', ...flags);
    const asked = await proof('-v', '--dry', 'req');
    expect(asked).toMatchObject({
      stdout: expect.stringContaining('teh start'),
      stderr: expect.stringContaining('dry run'),
    });
    expect(box.requests).toEqual([]);
    expect((await proof('-v', '--dry', 'res')).stdout).toMatch(/teh start.*reply of.*the start/s);
    expect(box.read('src/main.rs')).toBe(source);
    expect((await proof('--verbose')).stdout).toMatch(/teh start.*the start.*Corrected: src\/main.rs/s);
    expect(box.read('src/main.rs')).toBe(source.replace('teh', 'the'));

    expect((await box.aip('run', 'core@proof-rs', '-f', 'b.rs')).stderr).toContain('changed the code `let teh = 1;`');
    expect(box.read('b.rs')).toContain('teh');
  });

  test('demo@craft/code makes a prompt file, and revises the code in it', async () => {
    const box = await agentMachine({}, { script: ['print(1)', 'print(2)'] });
    const file = '.aipack/.prompt/demo@craft/code-prompt.md';
    expect((await box.aip('run', 'demo@craft/code')).stderr).toContain(file);
    box.write({ [file]: `Print one${box.read(file)}` });
    await box.aip('run', 'demo@craft/code');
    await box.aip('run', 'demo@craft/code');
    expect(box.requests[1].messages[1].text).toMatch(/Print one.*print\(1\)/s);
    expect(box.read(file)).toBe('Print one\n\n====\n\nprint(2)\n');
  });

  test('core@ask-aipack answers its prompt file from the reference', async () => {
    const box = await agentMachine({}, { script: ['Use aip.file.save.'] });
    const folder = '.aipack/.prompt/core@ask-aipack';
    expect((await box.aip('run', 'core@ask-aipack')).stderr).toContain(`${folder}/ask-prompt.md`);
    box.write({ [`${folder}/ask-prompt.md`]: 'How do I save?' });
    await box.aip('run', 'core@ask-aipack');
    expect(box.requests[0].messages[0].text).toMatch(/# Before All/);
    expect(box.requests[0].messages[0].text).toMatch(/## aip\.file/);
    expect(box.read(`${folder}/answer.md`)).toBe('Use aip.file.save.');
  });
});

describe('settings', () => {
  test('init makes both folders, and neither it nor init-base touches what the user wrote', async () => {
    const box = await agentMachine();
    const base = (name) => `../.aipack-base/${name}`;
    expect((await box.aip('init')).stdout).toMatch(/\.aipack\/config.toml.*~\/.aipack-base\/config.toml/s);
    expect(existsSync(path.join(box.cwd, base('pack/installed/core/proof-rs/main.aip')))).toBe(true);
    const edited = ['.aipack/config.toml', base('config.toml'), base('config-default.toml')];
    box.write(Object.fromEntries(edited.map((file) => [file, '# mine'])));
    expect((await box.aip('init')).stdout).toBe('Everything is already in place.\n');
    await box.aip('init-base');
    expect(edited.map(box.read)).toEqual(['# mine', '# mine', expect.stringContaining('input_concurrency = 2')]);
    expect((await box.aip('init', 'sub')).stdout).toBe('Wrote sub/.aipack/config.toml\n');
    await box.aip('create-gitignore');
    expect(box.read('.aipack/.gitignore')).toContain('!/config.toml');
  });

  test.for([
    '[default_options]\nmodel = "main"\ninput_concurrency = 4\n[model_aliases]\nmain = "gpt-4o"',
    '\uFEFF[options]\r\nmodel = "main"\r\ninput_concurrency = 4\r\n[options.model_aliases]\r\nmain = "gpt-4o"',
    'model = "gpt-4o"\ninput_concurrency = 4',
  ])('the config %j is read, and a key in the base folder is used', async (config) => {
    const files = {
      '.aipack/config.toml': config,
      'a.aip': agentOf({ User: 'hi', Output: 'options.input_concurrency .. ""' }),
    };
    const box = await agentMachine(files, { variables: { OPENAI_API_KEY: '' } });
    writeTree(box.home, {
      '.aipack-base/config.toml': '[default_options]\nmodel = "haiku"\n[api_keys]\nOPENAI_API_KEY = "sk-kept"',
    });
    expect((await box.aip('run', 'a.aip')).stdout).toBe('4\n');
    expect(box.requests).toMatchObject([{ model: 'gpt-4o', key: 'sk-kept' }]);
  });

  test('check-keys says which keys are set, and a run names the one that it lacks', async () => {
    const box = await agentMachine({ 'a.aip': agentOf({ User: 'hi' }) }, { variables: { OPENAI_API_KEY: '' } });
    const { stdout } = await box.aip('check-keys');
    expect(stdout).toMatch(/OPENAI_API_KEY +\(not set\)\nANTHROPIC_API_KEY +environment/);
    expect(stdout).not.toContain(TEST_KEY);
    expect(await box.aip('run', 'a.aip')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('Set OPENAI_API_KEY'),
    });
  });
});

test('each provider is asked in its own format, at its own address, with its own key', async () => {
  const routes = {
    'gpt-4o-mini': '/openai/v1/chat/completions',
    'mini-low': '/openai/v1/responses',
    'haiku-high': '/anthropic/v1/messages',
    flash: '/gemini/v1beta/models/gemini-3.7-flash:generateContent',
    'command-r': '/cohere/v2/chat',
    'groq::llama3': '/groq/v1/chat/completions',
    'grok-4': '/xai/v1/chat/completions',
    'deepseek-chat': '/deepseek/v1/chat/completions',
    'fireworks::qwen': '/fireworks/v1/chat/completions',
    'together::a/b': '/together/v1/chat/completions',
    llama3: '/ollama/api/chat',
    'genai_1::mine': '/genai_1/v1/chat/completions',
  };
  const agent = agentOf({
    Data: 'aip.flow.data_response({ options = { model = input } })',
    System: 'Be kind.',
    User: '{{input}}',
    'Jedi Trick': 'Très bien',
    Output: 'input .. " " .. ai_response.content .. " " .. ai_response.usage.prompt_tokens',
  });
  const box = await agentMachine({ 'a.aip': agent }, { script: ({ path }) => path });
  const run = await box.aip('run', 'a.aip', ...Object.keys(routes).flatMap((model) => ['-i', model]));
  expect(lines(run)).toEqual(
    Object.entries(routes)
      .map(([model, route]) => `${model} ${route} 11`)
      .sort(),
  );
  for (const { path, messages, key } of box.requests) {
    expect(messages.map(({ role, text }) => `${role} ${text.trim()}`)).toEqual([
      'system Be kind.',
      expect.stringMatching(/^user /),
      'assistant Très bien',
    ]);
    expect(key).toBe(/ollama|genai/.test(path) ? undefined : TEST_KEY);
  }
  const bodyFor = (protocol) => box.requests.find((request) => request.protocol === protocol).body;
  expect(bodyFor('openai-responses')).toMatchObject({ model: 'gpt-5.4-mini', reasoning: { effort: 'low' } });
  expect(bodyFor('anthropic')).toMatchObject({ model: 'claude-haiku-4-5', thinking: { budget_tokens: 24_000 } });
});
