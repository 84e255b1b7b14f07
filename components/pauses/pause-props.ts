import type { RecordedPause } from '@/lib/protocol/runs/runs.ts';
import type { LoggedRun } from '../api/runs.ts';
import type { StepView } from '../procedure/steps.ts';
import type { Answering } from './use-answer.ts';

export interface PauseProps<Kind extends RecordedPause['kind']> {
  run: LoggedRun;
  pause: Extract<RecordedPause, { kind: Kind }>;
  step: StepView;
  /** Absent for someone who may only look. */
  answering?: Answering;
}
