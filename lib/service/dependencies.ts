import type { Store } from '../store/store.ts';
import type { Directory } from './access/directory.ts';
import type { Procedures } from './catalog/procedures.ts';
import type { Clock } from './clock.ts';
import type { Health } from './monitoring/health.ts';
import type { RunLoader } from './runs/loader.ts';
import type { RunWriter } from './runs/writer.ts';

/** What the use cases about runs depend on. */
export interface Dependencies {
  store: Store;
  directory: Directory;
  procedures: Procedures;
  loader: RunLoader;
  writer: RunWriter;
  health: Health;
  clock: Clock;
  /** Seconds, for a script whose step sets none; null is no limit. */
  defaultTimeout: number | null;
}
