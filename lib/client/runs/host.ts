import type { Reply } from '../../engine/outcome-schema.ts';
import type {
  ClaimRequest,
  ForkRequest,
  RecordQuery,
  Renewal,
  ResultRequest,
  RunRecord,
} from '../../protocol/runs/runs.ts';
import type { Handle } from './run-file.ts';

/** A run that has just been started. `home` is what its run file needs, to find the host again. */
export interface StartedRun {
  host: RunHost;
  reply: Reply;
  home: Partial<Handle>;
}

/** Whatever keeps one run and applies the engine to it: a server, or a log file on this machine. */
export interface RunHost {
  current(): Promise<Reply>;
  /** Waits a while for the run to leave `version`, and says where it stands then. */
  next(version: number, signal?: AbortSignal): Promise<Reply>;
  answer(request: ResultRequest): Promise<Reply>;
  claim(request: ClaimRequest): Promise<Reply>;
  renew(version: number): Promise<Renewal['lease']>;
  cancel(reason?: string): Promise<Reply>;
  fork(request: ForkRequest): Promise<StartedRun>;
  record(query: RecordQuery): Promise<RunRecord>;
  /** A folder that holds exactly the files of the run's revision. */
  skillDir(ref: { name: string; revision: string }): Promise<string>;
  /** For a host whose replies come before they are durable. Awaited before a script runs, or anyone is told. */
  flush?(): Promise<void>;
  /** What its run file shows besides, whenever the run stops. */
  snapshot?(): object;
}
