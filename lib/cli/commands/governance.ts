import { readFileSync } from 'node:fs';
import { type Command, InvalidArgumentError, Option } from 'commander';
import type { GovernanceQuery } from '../../client/index.ts';
import { parseRef } from '../../format/revision.ts';
import { readShare } from '../../format/spot-check.ts';
import type { Json, JsonObject } from '../../format/values.ts';
import { toCsv } from '../../protocol/csv.ts';
import { oneLine, print, printAsIs, printRows, tell } from '../output.ts';
import { fileOrStdin } from '../path-flags.ts';
import { wholeNumber } from '../program.ts';
import { client, JSON_FLAG, type JsonFlag } from './shared.ts';

interface Flags extends Partial<GovernanceQuery>, JsonFlag {
  csv?: boolean;
  maxError?: number;
  store?: string;
  description?: string;
  remove?: boolean;
}

const RUNS_SHOWN = 2;

function cell(column: string, value: Json | undefined): string {
  if (column === 'run_ids' && Array.isArray(value))
    return value.slice(0, RUNS_SHOWN).join(' ') + (value.length > RUNS_SHOWN ? ' …' : '');
  if (column === 'rate' && typeof value === 'number') return `${(value * 100).toFixed(1)}%`;
  const parts = [value ?? ''].flat().map((part) => (typeof part === 'object' ? JSON.stringify(part) : String(part)));
  return oneLine(parts.join(', '), 60);
}

async function governance(query: string | undefined, flags: Flags, command: Command): Promise<void> {
  const { json, csv, store, description, remove, name, maxError, ...parameters } = flags;
  if (query === undefined && (store || remove || csv)) command.error('error: name the query');
  const aip = await client();
  if (query === undefined) {
    return printRows(await aip.governanceQueries(), json, '', {
      QUERY: (row) => row.query,
      DESCRIPTION: (row) => row.description,
    });
  }
  if (remove) return print(`${(await aip.removeQuery(query)).query} is removed`);
  if (store) {
    const cypher = new TextDecoder().decode(readFileSync(store === '-' ? 0 : store));
    return print(`${(await aip.storeQuery(query, { cypher, description })).query} is stored`);
  }
  const asked = { ...parameters, max_error: maxError, ...(name && parseRef(name)) };
  if (query === 'calibration' && !json && !csv) {
    const [found, { calibrationView }] = await Promise.all([
      aip.governance(query, asked),
      import('../views/evidence.ts'),
    ]);
    return found.length > 0 ? print(found.map(calibrationView).join('\n\n')) : tell('No model answered in these runs.');
  }
  const rows: JsonObject[] = await aip.governance(query, asked);
  if (csv) return printAsIs(toCsv(rows));
  const columns = Object.keys(rows[0] ?? {}).map((key) => [
    key.toUpperCase(),
    (row: JsonObject) => cell(key, row[key]),
  ]);
  printRows(rows, json, 'The query finds nothing.', Object.fromEntries(columns));
}

function count(text: string): number {
  if (!/^\d{1,9}$/.test(text)) throw new InvalidArgumentError('It must be a whole number.');
  return Number(text);
}

function share(text: string): number {
  const read = readShare(text);
  if (!read) throw new InvalidArgumentError('It must be a share above 0, such as 0.05 or 5%.');
  return read;
}

export function addGovernanceCommands(program: Command): void {
  program
    .command('governance')
    .description("list the governance queries, or show one's rows")
    .argument('[query]')
    .option('--name <name>', 'only this name[@revision]')
    .option('--window <n>', 'how many of the newest runs to consider (default: 100)', wholeNumber)
    .option('--limit <n>', 'how many rows to show (default: 50)', wholeNumber)
    .option('--repeats <n>', 'for repeated-cycles: more turns again than this (default: 1)', count)
    .option('--max-error <share>', 'for calibration: the errors that a threshold may let through (default: 5%)', share)
    .option(
      '--store <file>',
      'store the Cypher in this file, or - for standard input, as the query (Neo4j)',
      fileOrStdin,
    )
    .option('--description <text>', 'with --store')
    .addOption(new Option('--remove', 'remove a stored query').conflicts('store'))
    .addOption(new Option('--csv', 'print CSV, for a spreadsheet').conflicts('json'))
    .option(...JSON_FLAG)
    .action(governance);
}
