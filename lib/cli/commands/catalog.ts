import { type Command, Option } from 'commander';
import { isError } from '../../format/issues.ts';
import { parseRef } from '../../format/revision.ts';
import { print, printJson, printRows, tell } from '../output.ts';
import { folderToWrite } from '../path-flags.ts';
import { wholeNumber } from '../program.ts';
import { listPacksToo } from './agents.ts';
import { client, JSON_FLAG, type JsonFlag } from './shared.ts';
import { reportIssues } from './spec.ts';

async function info(target: string, { json, exampleInput }: JsonFlag & { exampleInput?: boolean }): Promise<void> {
  const found = await (await client()).info(target);
  if (json || exampleInput) printJson(json ? found : found.example_input);
  else print((await import('../views/procedure.ts')).procedureView(found, target));
}

async function search(words: string[], { json, limit }: JsonFlag & { limit: number }): Promise<void> {
  printRows(await (await client()).search(words.join(' '), { limit }), json, 'No procedure matches.', {
    NAME: (hit) => hit.name,
    REVISION: (hit) => hit.revision,
    DESCRIPTION: (hit) => hit.description,
  });
}

async function list({ json }: JsonFlag): Promise<void> {
  printRows(await (await client()).list(), json, 'The catalog is empty. `aip publish <folder>` adds to it.', {
    NAME: (entry) => entry.name,
    REVISION: ({ pinned, latest }) => (pinned ? `${pinned} (pinned)` : (latest ?? '(retired)')),
    DESCRIPTION: (entry) => entry.description,
  });
}

async function publish(folder: string): Promise<void> {
  const aip = await client();
  const { id, name, revision, warnings } = await aip.publish(folder);
  reportIssues(warnings);
  print(id);
  const resolved = (await aip.info(name)).revision;
  if (resolved !== revision) tell(`${name} still resolves to ${resolved}. \`aip pin ${name} ${revision}\` moves it.`);
}

async function get(ref: string, { out }: { out: string }): Promise<void> {
  const { dir, issues } = await (await client()).get(ref, { out });
  reportIssues(issues);
  print(dir);
  if (issues.some(isError)) process.exitCode = 1;
}

async function pin(
  ref: string,
  given: string | undefined,
  { clear }: { clear?: boolean },
  command: Command,
): Promise<void> {
  const { name, revision = given } = parseRef(ref);
  if (Boolean(clear) === Boolean(revision)) command.error('error: give either a revision or --clear');
  const { pinned } = await (await client()).pin(name, revision ?? null);
  print(pinned ? `${name} is pinned to ${pinned}` : `${name} is not pinned, and resolves to its latest revision`);
}

async function retire(id: string, _: unknown, command: Command): Promise<void> {
  if (!parseRef(id).revision) command.error(`error: name the revision, as ${id}@<revision>`);
  const { name, retired } = await (await client()).retire(id);
  print(`${name}@${retired} is retired`);
}

export function addCatalogCommands(program: Command): void {
  program
    .command('info')
    .description('show what a procedure does, the input that it takes, and how it flows')
    .argument('<target>', 'a folder (./name), or a published name[@revision]')
    .addOption(new Option('--example-input', 'print a start input to edit').conflicts('json'))
    .option(...JSON_FLAG)
    .action(info);
  program
    .command('search')
    .description('find published procedures by words')
    .argument('<words...>')
    .option('--limit <n>', 'how many to show, up to 100', wholeNumber, 10)
    .option(...JSON_FLAG)
    .action(search);
  listPacksToo(
    program
      .command('list')
      .description('list the packs of agents, and every published name with the revision that it resolves to')
      .option(...JSON_FLAG),
    list,
  );
  program
    .command('publish')
    .description('validate a folder and publish it; prints name@revision')
    .argument('<folder>')
    .action(publish);
  program
    .command('get')
    .description('download a revision, byte for byte')
    .argument('<ref>', 'name[@revision]')
    .option('--out <dir>', 'write it inside this folder', folderToWrite, '.')
    .action(get);
  program
    .command('pin')
    .description('make a name resolve to one revision, whatever is published later')
    .argument('<name>')
    .argument('[revision]')
    .option('--clear', 'resolve to the latest again')
    .action(pin);
  program
    .command('retire')
    .description('take a revision out of use, and keep its record')
    .argument('<name@revision>')
    .action(retire);
}
