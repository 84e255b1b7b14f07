import type { Store } from '../store/store.ts';
import type { Directory } from './access/directory.ts';
import type { Procedures } from './catalog/procedures.ts';
import type { Clock } from './clock.ts';
import type { LiveRuns } from './runs/live-runs.ts';

/** What the use cases about runs stand on. */
export interface Dependencies {
  store: Store;
  directory: Directory;
  procedures: Procedures;
  live: LiveRuns;
  clock: Clock;
  /** Seconds, for a script whose step sets none; null is no limit. */
  defaultTimeout: number | null;
}
