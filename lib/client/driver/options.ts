import type { Progress } from '../../engine/log/events.ts';
import type { Env } from '../../host/paths.ts';
import type { AgentOptions, Models } from '../runs/models.ts';
import type { Question } from '../runs/outcomes.ts';

export interface DriveOptions {
  /** Called for each step that this client completes. */
  onStep?(step: Progress): void;
  /** Gives the answer to a pause, or null to stop there. */
  onPause?(pause: Question): object | null | undefined | Promise<object | null | undefined>;
  /** Stay while others act on the run, and return once they have. */
  wait?: boolean;
  /** Stops a running script, which fails its step as `interrupted`. */
  signal?: AbortSignal;
  /** A chat model performs these client tasks, now and whenever the run is resumed on this machine. */
  agent?: AgentOptions;
}

export interface ResumeOptions extends DriveOptions {
  /** The step that the answer is meant for. It is refused at any other. */
  step?: string;
  /** Goes on the record, with the answer to an approval. */
  comment?: string;
  /** False leaves a failed step as it is. */
  retry?: boolean;
}

/** What all the runs of one client, batch or worker share. */
export interface Environment {
  env: Env;
  /** Never to be recorded, whatever a script prints. */
  secrets: readonly (string | undefined)[];
  models: Models;
  /** A worker takes delegated scripts, until it is told to finish. */
  worker?: { name: string; finishing: AbortSignal };
}
