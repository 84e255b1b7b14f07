import { type Command, Option } from 'commander';
import type { ExportOptions, VerifyOptions } from '../../client/index.ts';
import { print, printJson, tell } from '../output.ts';
import { fileToRead, fileToWrite } from '../path-flags.ts';
import { wholeNumber } from '../program.ts';
import { client, JSON_FLAG, type JsonFlag } from './shared.ts';

const views = (): Promise<typeof import('../views/evidence.ts')> => import('../views/evidence.ts');

interface ReplayFlags extends JsonFlag {
  window?: number;
  runsOf?: string;
  failOnChange?: boolean;
}

async function replay(target: string, { json, window, runsOf, failOnChange }: ReplayFlags): Promise<void> {
  const report = await (await client()).replay(target, { window, runs_of: runsOf });
  if (json) printJson(report);
  else print((await views()).replayView(report));
  if (failOnChange && report.changes.length > 0) process.exitCode = 1;
}

interface TestFlags extends JsonFlag {
  fromRun?: string;
  failOnUntaken?: boolean;
}

async function test(folder: string | undefined, { json, fromRun, failOnUntaken }: TestFlags): Promise<void> {
  const aip = await client();
  if (fromRun !== undefined) {
    print(await aip.caseFromRun(fromRun, folder));
    return tell("The case holds the run's data, and is published with the skill. Take out what should not be.");
  }
  const [{ caseView, testSummary }, { stopSignals }] = await Promise.all([views(), import('../signals.ts')]);
  const report = await aip.test(folder ?? '.', {
    signal: stopSignals().first,
    onCase: json ? undefined : (result) => print(caseView(result)),
  });
  if (json) printJson(report);
  else print(testSummary(report));
  if (report.failed > 0 || (failOnUntaken && report.untaken.length > 0)) process.exitCode = 1;
}

async function exportRuns(runs: string[], { out, name }: ExportOptions): Promise<void> {
  const { file } = await (await client()).audit.export({ out, name, runs: runs.length > 0 ? runs : undefined });
  print(file);
}

type VerifyFlags = VerifyOptions & JsonFlag & { run?: string };

async function verify(
  file: string | undefined,
  { json, run, ...options }: VerifyFlags,
  command: Command,
): Promise<void> {
  if ((file === undefined) === (run === undefined)) command.error('error: give either an export or --run');
  const { audit } = await client();
  const report = await (file === undefined ? audit.verifyRun(run ?? '') : audit.verify(file, options));
  if (json) printJson(report);
  else print((await views()).auditView(report));
  if (!report.ok) process.exitCode = 1;
}

export function addEvidenceCommands(program: Command): void {
  program
    .command('test')
    .description("run the cases in a skill's tests/ folder, and name the branches that none takes")
    .argument('[folder]', "the skill's folder (default: this one)")
    .option('--fail-on-untaken', 'exit 1 if no case takes some branch')
    .option(...JSON_FLAG)
    .addOption(new Option('--from-run <run>', 'write a case from a finished run').conflicts(['json', 'failOnUntaken']))
    .action(test);
  program
    .command('replay')
    .description('say which recorded runs a change would have affected, running nothing')
    .argument('<target>', 'a folder (./name), or a published name[@revision]')
    .option('--window <n>', 'how many of the newest runs to replay (default: 100000)', wholeNumber)
    .option('--runs-of <revision>', 'only the runs of this revision')
    .option('--fail-on-change', 'exit 1 if any run diverges or is undetermined')
    .option(...JSON_FLAG)
    .action(replay);

  const audit = program.command('audit').description('export runs under a signature, and verify them');
  audit
    .command('export')
    .description('write runs, their revisions and the administrative log as signed JSON Lines')
    .argument('[run-id...]', 'by default, every run')
    .option('--name <name>', 'the runs of this name')
    .requiredOption('--out <file>', 'a new file', fileToWrite)
    .action(exportRuns);
  audit
    .command('verify')
    .description('check an export, with no server; or a run, against the head in its run file')
    .argument('[file]', 'an export', fileToRead)
    .option('--key <public>', 'the key that must have signed it, as `aip audit key` prints it')
    .option('--against <file>', 'an earlier export, none of which may have changed', fileToRead)
    .addOption(new Option('--run <run>', "a run's id, or its run file").conflicts(['key', 'against']))
    .option(...JSON_FLAG)
    .action(verify);
  audit
    .command('key')
    .description("print the server's public key")
    .action(async () => print((await (await client()).audit.key()).public_key));
}
