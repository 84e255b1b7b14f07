import { cpSync, existsSync, lstatSync, mkdtempSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { didYouMean, quote } from '../../format/wording.ts';
import { makeFolder } from '../../host/files.ts';
import { packagePath, VERSION } from '../../host/package.ts';
import type { Env } from '../../host/paths.ts';
import { AipError, NotFound } from '../errors.ts';

export interface CodingAgent {
  name: string;
  /** Whether it is on this machine. */
  found: boolean;
  skillsDir: string;
}

/** Shows that a folder is one that `install` wrote. */
const MARK = '.installed-by-aip';

export function codingAgents(env: Env): CodingAgent[] {
  const home = homedir();
  const agent = (name: string, dir: string, skillsIn = dir): CodingAgent => ({
    name,
    found: existsSync(path.resolve(home, dir)),
    skillsDir: path.resolve(home, skillsIn, 'skills'),
  });
  return [
    agent('claude-code', '.claude'),
    agent('cursor', '.cursor'),
    agent('windsurf', '.codeium/windsurf'),
    agent('copilot', '.copilot'),
    agent('gemini-cli', '.gemini'),
    agent('cline', '.cline', '.agents'),
    agent('codex', '.codex'),
    agent('pi', '.pi/agent'),
    agent('opencode', path.join(env.XDG_CONFIG_HOME || '.config', 'opencode')),
    agent('junie', '.junie'),
  ];
}

export function codingAgent(name: string, env: Env): CodingAgent {
  const agents = codingAgents(env);
  const named = agents.find((agent) => agent.name === name);
  if (named) return named;
  const names = agents.map((agent) => agent.name);
  throw new NotFound('not_found', `${quote(name)} is none of ${names.join(', ')}.${didYouMean(name, names)}`);
}

/** What lies at a skill's place. A link is never ours, wherever it leads. */
export function installState(skillsDir: string, skill: string): 'absent' | 'installed' | 'foreign' {
  const dir = path.join(skillsDir, skill);
  const stats = lstatSync(dir, { throwIfNoEntry: false });
  if (!stats || (stats.isDirectory() && readdirSync(dir).length === 0)) return 'absent';
  return stats.isDirectory() && existsSync(path.join(dir, MARK)) ? 'installed' : 'foreign';
}

function ownPlace(skillsDir: string, skill: string): string {
  const dir = path.join(skillsDir, skill);
  if (installState(skillsDir, skill) !== 'foreign') return dir;
  throw new AipError('conflict', `${dir} was not written by this program, so it is left as it is. Move it away first.`);
}

export function install(skillsDir: string, skill: string): string {
  const dir = ownPlace(skillsDir, skill);
  makeFolder(skillsDir);
  const draft = mkdtempSync(path.join(skillsDir, '.aip-'));
  try {
    cpSync(packagePath('skills', skill), path.join(draft, skill), { recursive: true });
    writeFileSync(
      path.join(draft, skill, MARK),
      `aip ${VERSION} wrote this folder. Installing again replaces all of it.\n`,
    );
    rmSync(dir, { recursive: true, force: true });
    renameSync(path.join(draft, skill), dir);
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
  return dir;
}

/** Gives the folder, if there was one. */
export function remove(skillsDir: string, skill: string): string | undefined {
  if (installState(skillsDir, skill) === 'absent') return undefined;
  const dir = ownPlace(skillsDir, skill);
  rmSync(dir, { recursive: true });
  return dir;
}
