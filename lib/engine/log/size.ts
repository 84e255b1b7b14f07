import { inMib, LIMITS } from '../../format/limits.ts';
import { Refusal } from '../refusal.ts';
import type { SealedEntry } from './chain.ts';
import type { Transition } from './recorder.ts';

export const payloadLength = (log: readonly SealedEntry[]): number =>
  log.reduce((sum, { payload }) => sum + payload.length, 0);

/** For a host, which knows the `size` of the log so far. A full log still takes a cancellation, and a lapse. */
export function assertRoom(size: number, { run, entries: [first], sealed }: Transition): void {
  const isLapse = first?.type === 'failure' && first.payload.failure.error === 'lease_lapsed';
  if (size + payloadLength(sealed) <= LIMITS.logBytes || first?.type === 'cancel' || isLapse) return;
  const message = `This would take the log of run ${run.id} over the limit of ${inMib(LIMITS.logBytes)}. Each step's inputs are recorded with it: pass large data by its path.`;
  throw new Refusal('limit_exceeded', message);
}
