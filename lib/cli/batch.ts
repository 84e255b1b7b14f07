import { type BatchOptions, type BatchTally, Client, type ErrorOutcome, type RowResult } from '../client/index.ts';
import { withCommas } from '../format/limits.ts';
import { quoteAll } from '../format/wording.ts';
import { errorCode, FileError } from '../host/files.ts';
import { duration, oneLine, plain, print, tell } from './output.ts';
import { INTERRUPTED, stopSignals } from './signals.ts';

export type BatchFlags = Pick<BatchOptions, 'workdir' | 'delegate' | 'agent' | 'concurrency' | 'fresh' | 'retryFailed'>;

const BAR_WIDTH = 24;
const REDRAW_MS = 100;

const stopped = ({ done, paused, failed }: BatchTally): number => done + paused + failed;
const counts = ({ done, paused, failed }: BatchTally): string =>
  `${withCommas(done)} done, ${withCommas(paused)} paused, ${withCommas(failed)} failed`;

/** One line on a terminal's stderr, which gives way to whatever else is printed. */
class ProgressBar {
  readonly #began = performance.now();
  #drawnAt = Number.NEGATIVE_INFINITY;
  #showing = false;

  draw(tally: BatchTally): void {
    const now = performance.now();
    if (!process.stderr.isTTY || (this.#showing && now - this.#drawnAt < REDRAW_MS)) return;
    const share = stopped(tally) / tally.rows;
    const bar = '█'.repeat(Math.floor(share * BAR_WIDTH)).padEnd(BAR_WIDTH, '░');
    const left = share > 0 ? `  ${duration((now - this.#began) * (1 / share - 1))} left` : '';
    const line = `${bar} ${stopped(tally)}/${tally.rows}  ${counts(tally)}${left}`;
    process.stderr.write(`\r${line.slice(0, (process.stderr.columns || 80) - 1)}\x1b[K`);
    [this.#drawnAt, this.#showing] = [now, true];
  }

  clear(): void {
    if (this.#showing) process.stderr.write('\r\x1b[K');
    this.#showing = false;
  }
}

function advice(tally: BatchTally, firstFailure?: RowResult & ErrorOutcome): string[] {
  const left = tally.rows - stopped(tally);
  return [
    firstFailure !== undefined &&
      `The first to fail was row ${firstFailure.row}: ${oneLine(firstFailure.message, 300)}`,
    left > 0 && `${withCommas(left)} were not reached. The same command goes on with them.`,
    tally.paused > 0 && "Paused rows wait for `aip resume <run_id>`, and on a server in the console's inbox.",
    tally.failed > 0 &&
      'The same command takes up mended rows and asks models again; --retry-failed reruns scripts too.',
  ].filter((line) => line !== false);
}

/** Aborts when results can no longer be printed, as after `| head`. Other commands exit then, which would strand scripts. */
function outputLost(): AbortSignal {
  const lost = new AbortController();
  process.stdout.removeAllListeners('error').on('error', (error) => lost.abort(error));
  process.stderr.on('error', () => {});
  return lost.signal;
}

/** A write for each row would wake a pipe's reader for each. */
function gatherOutput(): void {
  if (process.stdout.writableCorked > 0) return;
  process.stdout.cork();
  setTimeout(() => process.stdout.uncork(), REDRAW_MS).unref();
}

/** Prints a JSON line for each row. All that is meant for a person goes to stderr. */
export async function runBatch(target: string, file: string, flags: BatchFlags): Promise<void> {
  const { first, second } = stopSignals();
  const bar = new ProgressBar();
  first.addEventListener('abort', () => {
    bar.clear();
    tell('Finishing the rows that are under way. Ctrl-C again stops them.');
  });
  const lost = outputLost();
  lost.addEventListener('abort', () => {
    bar.clear();
    tell(new FileError('Standard output', 'written', lost.reason).message);
    process.exitCode ??= 1;
  });
  let toldOfLeases = false;
  let firstFailure: (RowResult & ErrorOutcome) | undefined;
  const tally = await new Client()
    .batch(target, file, {
      ...flags,
      signal: AbortSignal.any([first, lost]),
      interrupt: second,
      onBegin({ rows, startedBefore, unusedColumns }) {
        if (unusedColumns.length > 0)
          tell(plain(`Columns that are no input, and go unused: ${quoteAll(unusedColumns)}.`));
        if (startedBefore > 0)
          tell(`${startedBefore} of ${rows} rows were started before, and keep their runs. --fresh runs them anew.`);
        if (rows > 0) bar.draw({ rows, done: 0, paused: 0, failed: 0 });
      },
      onHeld() {
        if (toldOfLeases) return;
        toldOfLeases = true;
        bar.clear();
        tell('Waiting for scripts that another process was running. If it was killed, they fail within half a minute.');
      },
      onResult(result) {
        if ('error' in result) firstFailure ??= result;
        if (process.stdout.isTTY) bar.clear();
        else gatherOutput();
        print(JSON.stringify(result));
      },
      onProgress: (progress) => bar.draw(progress),
    })
    .finally(() => process.stdout.uncork());
  bar.clear();
  tell(
    [
      `${withCommas(tally.rows)} ${tally.rows === 1 ? 'row' : 'rows'}: ${counts(tally)}.`,
      ...advice(tally, firstFailure),
    ].join('\n'),
  );
  const cannotWrite = lost.aborted && errorCode(lost.reason) !== 'EPIPE';
  if (stopped(tally) < tally.rows && !cannotWrite) process.exitCode = INTERRUPTED;
  else if (tally.failed > 0) process.exitCode = 1;
}
