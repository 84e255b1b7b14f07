import { readFileSync } from 'node:fs';
import path from 'node:path';
import { readText } from '../format/read/text.ts';
import { AgentError, fail, LineError, messageOf } from './errors.ts';
import { type Options, optionsSchema } from './options.ts';
import { compilePrompt, type Prompt } from './run/prompt.ts';
import { type AgentFile, parseAgentFile } from './syntax/agent-file.ts';
import { parseToml } from './syntax/toml.ts';
import { agentFileAt, hasAgentEnding, type PackRef, parsePackRef } from './target.ts';
import { checked } from './values.ts';
import type { Workspace } from './workspace/workspace.ts';

export interface AgentPlace {
  /** As it was typed. */
  name: string;
  file: string;
  pack?: PackRef & { dir: string };
}

export interface Agent extends AgentPlace {
  /** The file, as errors name it. */
  shown: string;
  code: AgentFile['code'];
  options: Options;
  prompt: Prompt;
}

/** A pack's agent, or a file relative to `from`. */
export function findAgent(name: string, workspace: Workspace, from = workspace.dir): AgentPlace {
  const ref = parsePackRef(name);
  const pack = ref && !ref.support ? { ...ref, dir: workspace.packDir(ref) } : undefined;
  if (pack?.sub.split(/[/\\]/).includes('..')) fail(`${name} reaches outside its pack with "..".`);
  const place = pack ? path.join(pack.dir, pack.sub || 'main.aip') : workspace.resolve(name, from);
  const file = agentFileAt(place);
  if (file) return { name, file, pack };
  const looked = hasAgentEnding(place) ? place : `${place}.aip or ${path.join(place, 'main.aip')}`;
  const hint = !pack && /^[\w-]+@/.test(name) ? ' A pack is named namespace@name, and a procedure name@revision.' : '';
  return fail(`There is no agent ${name}: there is no file ${looked}.${hint}`);
}

/** `where` is the stage and the input, if there are any. */
export function faultIn(shown: string, error: unknown, where?: string): AgentError {
  const line = error instanceof LineError && error.line ? `:${error.line}` : '';
  return new AgentError(`${shown}${line}: ${where ? `${where}: ` : ''}${messageOf(error)}`);
}

export async function loadAgent(place: AgentPlace, workspace: Workspace): Promise<Agent> {
  const shown = workspace.shownFrom(place.file);
  let stage: string | undefined;
  try {
    const { code, parts } = parseAgentFile(
      readText(readFileSync(place.file)) ?? fail('This is not UTF-8 text. Save it as UTF-8.'),
    );
    if (Object.keys(code).length === 0 && parts.length === 0)
      fail('There is no stage in this file. Start one with a heading such as "# Instruction".');
    stage = 'Options';
    const options = checked(optionsSchema, parseToml(code.Options ?? ''), '');
    stage = 'Prompt';
    return { ...place, shown, code, options, prompt: await compilePrompt(parts) };
  } catch (error) {
    throw faultIn(shown, error, stage);
  }
}
