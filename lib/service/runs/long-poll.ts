import type { RunRow } from '../../store/store.ts';
import type { RunWriter } from './writer.ts';

/** How soon a change made by another server process is noticed. */
const RECHECK_MS = 500;

interface LongPoll<Result> {
  seconds: number;
  /** Ends the wait early: the client has gone, or the server is stopping. */
  signal: AbortSignal;
  look(): Promise<Result>;
  found(result: Result): boolean;
  /** Whether a commit by this process is worth looking again for. */
  wakesOn(row: RunRow): boolean;
}

/** Looks until it finds or the time is up, and gives what it last saw. */
export async function longPoll<Result>({ commits }: RunWriter, poll: LongPoll<Result>): Promise<Result> {
  const deadline = performance.now() + poll.seconds * 1000;
  let wake = (): void => {};
  const onRow = (row: RunRow): void => {
    if (poll.wakesOn(row)) wake();
  };
  const onAbort = (): void => wake();
  const recheck = setInterval(onAbort, RECHECK_MS);
  commits.on('row', onRow);
  poll.signal.addEventListener('abort', onAbort);
  try {
    for (;;) {
      const woken = new Promise<void>((resolve) => {
        wake = resolve;
      });
      const result = await poll.look();
      if (poll.found(result) || poll.signal.aborted || performance.now() >= deadline) return result;
      await woken;
    }
  } finally {
    clearInterval(recheck);
    commits.off('row', onRow);
    poll.signal.removeEventListener('abort', onAbort);
  }
}
