import { revisionId, type Sha256 } from '../../format/revision.ts';
import type { Actor, Entry, Event } from './events.ts';

/** An entry's stored bytes. The payload is hashed apart, so that it could be erased and leave the chain whole. */
export interface SealedEntry {
  header: string;
  payload: string;
  hash: string;
}

export interface RunIdentity {
  id: string;
  name: string;
  revision: string;
}

/** What the first entry is chained to, so that a log cannot be moved to another run or revision. */
export const firstLink = (run: RunIdentity, sha256: Sha256): string => sha256(`${run.id}\n${revisionId(run)}`);

const link = (previous: string, header: string, payload: string, sha256: Sha256): string =>
  sha256(`${previous}\n${header}\n${sha256(payload)}`);

export function seal(
  event: Event,
  { seq, at, actor }: { seq: number; at: string; actor: Actor },
  previous: string,
  sha256: Sha256,
): SealedEntry {
  const header = JSON.stringify({ seq, type: event.type, step: event.step, at, actor });
  const payload = JSON.stringify(event.payload);
  return { header, payload, hash: link(previous, header, payload, sha256) };
}

export function unseal({ header, payload, hash }: SealedEntry): Entry {
  // Spreading the header would take longer than parsing both texts.
  const { seq, type, step, at, actor } = JSON.parse(header);
  return { seq, type, step, at, actor, payload: JSON.parse(payload), hash };
}

/** The number of the first entry whose hash is wrong, if there is one. */
export function findBreak(run: RunIdentity, log: readonly SealedEntry[], sha256: Sha256): number | undefined {
  const first = firstLink(run, sha256);
  const seq = log.findIndex(
    ({ header, payload, hash }, index) => hash !== link(log[index - 1]?.hash ?? first, header, payload, sha256),
  );
  return seq < 0 ? undefined : seq;
}
