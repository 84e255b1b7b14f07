import { type ChildProcess, spawn } from 'node:child_process';
import pidtree from 'pidtree';

export interface Launch {
  program: string;
  args: string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
  stdin: string;
  /** Null is no limit. */
  timeoutSeconds: number | null;
  mostStdoutBytes: number;
  /** Only this many of the last bytes are kept. */
  stderrBytes: number;
  signal: AbortSignal;
}

export interface Exit {
  /** Null where a signal ended it. */
  code: number | null;
  signal: NodeJS.Signals | null;
  /** Why we ended it, if we did. */
  stopped?: 'timeout' | 'aborted' | 'overflow';
  stdout: Buffer;
  stderr: Buffer;
  stderrWasCut: boolean;
}

const LONGEST_TIMER_MS = 2 ** 31 - 1;
/** A process that the script left behind may hold its pipes open for ever. */
const DRAIN_MS = 500;

const running = new Set<ChildProcess>();
process.on('exit', () => {
  for (const { pid } of running) if (pid) kill(-pid);
});

function kill(pid: number): void {
  try {
    process.kill(pid, 'SIGKILL');
  } catch {
    // It has ended by itself.
  }
}

/** The group holds children whose parents have gone; the tree, those that left the group. */
async function killAll(pid: number): Promise<void> {
  const tree = await pidtree(pid, { root: true }).catch(() => [pid]);
  for (const target of [-pid, ...tree]) kill(target);
}

/** Rejects only where the program cannot be started. */
export function runProcess(launch: Launch): Promise<Exit> {
  return new Promise((resolve, reject) => {
    const child = spawn(launch.program, launch.args, {
      cwd: launch.cwd,
      env: launch.env,
      detached: process.platform !== 'win32',
    });
    child.on('error', reject);
    const { pid } = child;
    if (pid === undefined) return;
    running.add(child);

    let stopped: Exit['stopped'];
    const stop = (reason: Exit['stopped']): void => {
      if (stopped || !running.has(child)) return;
      stopped = reason;
      void killAll(pid);
    };
    const abort = (): void => stop('aborted');
    launch.signal.addEventListener('abort', abort);
    if (launch.signal.aborted) abort();
    const { timeoutSeconds } = launch;
    let timer = timeoutSeconds
      ? setTimeout(stop, Math.min(timeoutSeconds * 1000, LONGEST_TIMER_MS), 'timeout')
      : undefined;

    const stdout: Buffer[] = [];
    let stderrChunks: Buffer[] = [];
    let [stdoutBytes, stderrBytes, uncutBytes] = [0, 0, 0];
    const stderrTail = (): Buffer => Buffer.concat(stderrChunks).subarray(-launch.stderrBytes);
    child.stdout.on('data', (chunk: Buffer) => {
      stdoutBytes += chunk.length;
      if (stdoutBytes <= launch.mostStdoutBytes) stdout.push(chunk);
      else stop('overflow');
    });
    child.stderr.on('data', (chunk: Buffer) => {
      stderrBytes += chunk.length;
      uncutBytes += chunk.length;
      stderrChunks.push(chunk);
      if (uncutBytes > launch.stderrBytes) [stderrChunks, uncutBytes] = [[stderrTail()], 0];
    });
    // A script is free not to read its input.
    child.stdin.on('error', () => {}).end(launch.stdin);

    child.on('exit', () => {
      running.delete(child);
      clearTimeout(timer);
      // After a turn of the loop, so that what is already in the pipes is read first.
      timer = setTimeout(setImmediate, DRAIN_MS, () => {
        for (const pipe of child.stdio) pipe?.destroy();
      });
    });
    child.on('close', (code, signal) => {
      clearTimeout(timer);
      launch.signal.removeEventListener('abort', abort);
      if (stdoutBytes > launch.mostStdoutBytes) stopped = 'overflow';
      const stderr = stderrTail();
      resolve({
        code,
        signal,
        stopped,
        stdout: Buffer.concat(stdout),
        stderr,
        stderrWasCut: stderrBytes > stderr.length,
      });
    });
  });
}
