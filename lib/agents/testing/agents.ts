import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { scratch, writeTree } from '../../host/testing/scratch.ts';
import { runAgent } from '../run/start.ts';
import { toJson } from '../values.ts';
import { Workspace } from '../workspace/workspace.ts';

const FENCE = '````';

/** An agent's file, from its headings and what is under each. Code is given without its fence. */
export const agentOf = (stages) =>
  Object.entries(stages)
    .map(([heading, body]) => {
      const lang = heading === 'Options' ? 'toml' : /^(Before All|Data|Output|After All)$/.test(heading) && 'lua';
      return `# ${heading}\n${lang ? `${FENCE}${lang}\n${body}\n${FENCE}` : body}\n`;
    })
    .join('');

/** A workspace and a home of their own. Results come back as plain JSON. */
export function desk(files = {}, variables = {}) {
  const root = scratch();
  const [dir, home] = ['work', 'home'].map((name) => path.join(root, name));
  for (const folder of [dir, home]) mkdirSync(folder);
  writeTree(dir, files);
  const env = {
    PATH: process.env.PATH,
    HOME: home,
    AIP_HOME: path.join(home, '.aip'),
    AIP_CONFIG: path.join(home, 'config.json'),
    ...variables,
  };
  const workspace = new Workspace(dir, env);
  const events = [];
  const stop = new AbortController();

  async function run(stages, inputs, settings = {}) {
    writeTree(dir, { 'test.aip': typeof stages === 'string' ? stages : agentOf(stages) });
    const tell = (event) => events.push(event);
    return JSON.parse(
      toJson(await runAgent('test.aip', inputs, { workspace, signal: stop.signal, tell, ...settings })),
    );
  }
  return {
    ...{ root, dir, home, workspace, events, stop, run },
    /** What an expression or a block gives, with nil as null. */
    lua: async (code) => (await run({ Output: code })).outputs[0],
    read: (name) => (existsSync(path.join(dir, name)) ? readFileSync(path.join(dir, name), 'utf8') : undefined),
    printed: () => events.flatMap((event) => (event.type === 'write' ? [String(event.bytes)] : [])).join(''),
  };
}

/** A test for each piece of Lua, in a fresh workspace with `files`. A RegExp is the error that it must raise. */
export function gives(cases, files = {}) {
  test.for(cases)('%s', async ([code, expected]) => {
    const result = desk(files).lua(code);
    await (expected instanceof RegExp
      ? expect(result).rejects.toThrow(expected)
      : expect(result).resolves.toEqual(expected));
  });
}

export const like = (fields) => expect.objectContaining(fields);
export const matching = (pattern) => expect.stringMatching(pattern);
