import { execFile } from 'node:child_process';
import type { ScriptNeeds } from '../../engine/outcome-schema.ts';
import type { Env } from '../../host/paths.ts';
import { scriptEnvironment } from './environment.ts';
import { findProgram } from './programs.ts';

const PROBE_TIMEOUT_MS = 20_000;

/** Prints a line for each name: its version, or nothing. The working folder is kept off the import path. */
const PACKAGE_PROBE = `
import sys
sys.path[:] = [entry for entry in sys.path if entry]
from importlib.metadata import PackageNotFoundError, version
for name in sys.argv[1:]:
    try: print(version(name))
    except PackageNotFoundError: print()
`;

/** What was found once is not looked for again. What was missing may have been installed since. */
const met = new Set<string>();

function isAtLeast(found: string, least: string): boolean {
  const have = found.split('.').map((part) => Number.parseInt(part, 10) || 0);
  const gaps = least.split('.').map((part, index) => (have[index] ?? 0) - Number(part));
  return (gaps.find((gap) => gap !== 0) ?? 0) >= 0;
}

function probe(program: string, args: string[], env: Env): Promise<{ stdout: string; stderr: string }> {
  return new Promise((resolve) => {
    const options = { env: scriptEnvironment(env, {}), timeout: PROBE_TIMEOUT_MS };
    execFile(program, args, options, (_, stdout, stderr) => resolve({ stdout, stderr })).stdin?.end();
  });
}

async function missingInterpreter({ interpreter, version }: ScriptNeeds, env: Env): Promise<string[]> {
  const wanted = version ? `${interpreter}>=${version}` : interpreter;
  const program = findProgram(interpreter, env);
  if (!program) return [wanted];
  if (!version) return [];
  const { stdout, stderr } =
    program === process.execPath ? { stdout: process.version, stderr: '' } : await probe(program, ['--version'], env);
  const found = /\d+(\.\d+)+/.exec(stdout + stderr)?.[0];
  return found && isAtLeast(found, version) ? [] : [`${wanted} (found ${found ?? 'no version'})`];
}

async function missingPackages({ interpreter, packages }: ScriptNeeds, env: Env): Promise<string[]> {
  if (packages.length === 0) return [];
  const python = findProgram(interpreter.startsWith('python') ? interpreter : 'python', env);
  if (!python) return packages;
  const wanted = packages.map((spec) => spec.split('>=').map((part) => part.trim()));
  const { stdout } = await probe(python, ['-c', PACKAGE_PROBE, ...wanted.map(([name = '']) => name)], env);
  const versions = stdout.split(/\r?\n/);
  return packages.flatMap((spec, index) => {
    const [found, least] = [versions[index], wanted[index]?.[1]];
    if (!found) return [spec];
    return least && !isAtLeast(found, least) ? [`${spec} (found ${found})`] : [];
  });
}

/** All that a procedure's `requires` names and this machine lacks. */
export async function unmetNeeds(needs: ScriptNeeds | null, env: Env): Promise<string[]> {
  const key = JSON.stringify([needs, env.PATH]);
  if (!needs || met.has(key)) return [];
  const lacking = await Promise.all([missingInterpreter(needs, env), missingPackages(needs, env)]);
  const missing = [...lacking.flat(), ...needs.tools.filter((tool) => !findProgram(tool, env))];
  if (missing.length === 0) met.add(key);
  return missing;
}
