import { type Command, Option } from 'commander';
import type { RunsFilter } from '../../client/index.ts';
import { AWAITED, RUN_STATUSES } from '../../engine/run.ts';
import type { BatchFlags } from '../batch.ts';
import type { DriveFlags, ForkFlags, ResumeFlags } from '../drive.ts';
import { localTime, print, printJson, printRows } from '../output.ts';
import { wholeNumber } from '../program.ts';
import { agentOptions, withAgentFlags } from './agent-flags.ts';
import { runAgentsToo } from './agents.ts';
import { client, JSON_FLAG, type JsonFlag } from './shared.ts';

const withInput = (command: Command, input: string): Command =>
  withDriveFlags(command.option('-i, --input <json>', `${input}: a file, a JSON object, or - for standard input`));

const withDriveFlags = (command: Command): Command =>
  withAgentFlags(command)
    .option('--interactive', 'ask on the terminal at each pause')
    .option('--wait', 'stay while someone else acts on the run')
    .option('--progress', 'print a JSON line for each step')
    .option('--debug', 'on failure, print the stack too');

type RunFlags = DriveFlags & Omit<BatchFlags, 'agent'> & { batch?: string };

async function runProcedure(target: string, flags: RunFlags, command: Command): Promise<void> {
  const { batch, workdir, delegate, concurrency, fresh, retryFailed } = flags;
  if (batch !== undefined) {
    const options = { workdir, delegate, concurrency, fresh, retryFailed, agent: agentOptions(flags) };
    return (await import('../batch.ts')).runBatch(target, batch, options);
  }
  if (concurrency || fresh || retryFailed)
    command.error('error: --concurrency, --fresh and --retry-failed need --batch');
  return (await import('../drive.ts')).run(target, flags);
}

async function showRuns(id: string | undefined, { json, ...filter }: RunsFilter & JsonFlag): Promise<void> {
  const aip = await client();
  if (id !== undefined) {
    const record = await aip.runRecord(id, json ? {} : { detail: 'brief' });
    return json ? printJson(record) : print((await import('../views/run.ts')).runView(record));
  }
  printRows(await aip.runs(filter), json, 'There are no such runs.', {
    RUN: (run) => run.run_id,
    PROCEDURE: (run) => run.name,
    STATUS: (run) => run.status,
    AT: (run) => (run.status === 'done' ? '' : run.step),
    STARTED: (run) => localTime(run.started_at),
    BY: (run) => run.started_by.name,
  });
}

export function addRunCommands(program: Command): void {
  const run = withInput(program.command('run'), 'the start input')
    .description('run a procedure, to its end or to a pause; or run an agent')
    .argument('<target>', 'a folder (./name) or a published name[@revision]; a .aip file or namespace@pack')
    .option('--workdir <dir>', 'the folder that scripts get as AIP_WORKDIR (default: this one)')
    .option('--run-file <file>', 'where to keep the run file (default: ~/.aip/runs/<id>.json)')
    .option('--delegate', 'leave the scripts to a worker')
    .addOption(
      new Option('--batch <file>', 'one run for each row of a JSON Lines or CSV file').conflicts([
        'input',
        'interactive',
        'wait',
        'progress',
        'runFile',
      ]),
    )
    .option('--concurrency <n>', 'scripts and model calls at once (default: 8)', wholeNumber)
    .option('--fresh', 'run every row, even those that were run before')
    .option('--retry-failed', "run a batch's failed scripts again");
  runAgentsToo(run, runProcedure);
  withInput(program.command('resume'), 'the answer')
    .description('answer a pause; with no answer, catch up with a run or retry its failed step')
    .argument('<run>', "a run's id, or its run file")
    .option('--comment <text>', 'goes on the record, with the answer to an approval')
    .action(async (run: string, flags: ResumeFlags) => (await import('../drive.ts')).resume(run, flags));
  withDriveFlags(program.command('fork'))
    .description('start a new run from where another stood before a step')
    .argument('<run>', "a run's id, or its run file")
    .requiredOption('--at <step>', 'the first step to do again')
    .option('--visit <n>', 'which time at that step, counted from 1 (default: the last)', wholeNumber)
    .option('--workdir <dir>', "the folder that scripts get as AIP_WORKDIR (default: the parent's, or this one)")
    .option('--run-file <file>', 'where to keep the new run file')
    .option('--delegate', 'leave the scripts to a worker')
    .action(async (run: string, flags: ForkFlags) => (await import('../drive.ts')).fork(run, flags));
  program
    .command('cancel')
    .description('end a run where it stands')
    .argument('<run>', "a run's id, or its run file")
    .option('--reason <text>', 'goes on the record')
    .action(async (run: string, { reason }: { reason?: string }) =>
      print(JSON.stringify(await (await client()).cancel(run, reason))),
    );
  program
    .command('runs')
    .description("list the server's runs, or show what happened in one")
    .argument('[run]', "a run's id, or its run file")
    .option('--name <name>', 'only those of this name[@revision]')
    .addOption(new Option('--status <status>', 'only those with this status').choices(RUN_STATUSES))
    .addOption(new Option('--awaiting <what>', 'only those that wait for this').choices([...AWAITED, 'person']))
    .option('--limit <n>', 'how many to list', wholeNumber, 50)
    .option(...JSON_FLAG)
    .action(showRuns);
}
