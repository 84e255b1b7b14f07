// What the scripts of this skill share: the contract with the runner, and records that survive a retry.
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { json } from 'node:stream/consumers';

/** @param {string} name */
export function setting(name) {
  const value = process.env[name];
  if (!value) throw new Error(`${name} is not set.`);
  return value;
}

/**
 * Writes this visit's record into a folder of AIP_WORKDIR. A retry gets back what the first try wrote.
 * @template Entry
 * @param {string} folder
 * @param {() => Entry} make
 * @returns {Entry}
 */
export function recordOnce(folder, make) {
  const file = join(setting('AIP_WORKDIR'), folder, `${encodeURIComponent(setting('AIP_STEP_KEY'))}.json`);
  if (existsSync(file)) return JSON.parse(readFileSync(file, 'utf8'));
  const entry = make();
  mkdirSync(dirname(file), { recursive: true });
  // Renamed into place, so that a script stopped midway leaves no half of a record.
  writeFileSync(`${file}.part`, `${JSON.stringify(entry, null, 2)}\n`);
  renameSync(`${file}.part`, file);
  return entry;
}

/**
 * Prints what `work` makes of the request on stdin, or fails with the reason that it throws.
 * @template State
 * @param {(state: State, assets: Record<string, string>) => object} work
 */
export async function runStep(work) {
  try {
    const request = /** @type {{ state: State, assets?: Record<string, string> }} */ (await json(process.stdin));
    console.log(JSON.stringify(work(request.state, request.assets ?? {})));
  } catch (error) {
    console.error(error instanceof Error ? error.message : error);
    process.exitCode = 1;
  }
}
