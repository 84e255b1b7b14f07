import type { Actor } from '../../engine/log/events.ts';
import { getLease, type Run } from '../../engine/run.ts';
import type { Renewal } from './runs.ts';

/** What has become of the lease that `actor` was granted at `version`. */
export function leaseStatus(run: Run, version: number, actor: Actor): Renewal['lease'] {
  if (run.phase.kind === 'cancelled') return 'cancelled';
  const lease = getLease(run);
  if (lease?.version !== version || lease.holder.id !== actor.id) return 'lost';
  return run.phase.kind === 'failed' ? 'lapsed' : 'held';
}
