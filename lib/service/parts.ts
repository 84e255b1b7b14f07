import type { Store } from '../store/store.ts';
import type { Clock } from './clock.ts';
import type { Directory } from './directory.ts';
import type { LiveRuns } from './live-runs.ts';
import type { Procedures } from './procedures.ts';

/** What the use cases about runs stand on. */
export interface RunParts {
  store: Store;
  directory: Directory;
  procedures: Procedures;
  live: LiveRuns;
  clock: Clock;
  /** Seconds, for a script whose step sets none; null is no limit. */
  defaultTimeout: number | null;
}
