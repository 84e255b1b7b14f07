import type { Procedure } from '../format/procedure.ts';
import { type Awaited, type Run, type RunStatus, statusWhileAwaiting } from './run.ts';
import { behaviourFor } from './steps.ts';

export function awaitedBy(procedure: Procedure, { phase, step }: Run): Awaited | null {
  if (phase.kind === 'review') return 'review';
  if (phase.kind === 'claimed') return 'script';
  if (phase.kind !== 'open') return null;
  return procedure.approvals.has(step) ? 'approval' : behaviourFor(procedure.step(step)).awaits;
}

export function getStatus(procedure: Procedure, run: Run): RunStatus {
  const { kind } = run.phase;
  if (kind === 'done' || kind === 'cancelled' || kind === 'failed') return kind;
  return statusWhileAwaiting(awaitedBy(procedure, run) as Awaited);
}
