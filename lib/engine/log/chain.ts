import { revisionId, type Sha256 } from '../../format/revision.ts';
import { Refusal } from '../refusal.ts';
import type { Entry } from './events.ts';
import { FIRST_RULES, RULES } from './rules.ts';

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

export const link = (previous: string, header: string, payload: string, sha256: Sha256): string =>
  sha256(`${previous}\n${header}\n${sha256(payload)}`);

/** The salt keeps a short payload from being guessed from its hash. */
export function seal(
  { seq, rules, type, step, at, actor, payload: content }: Omit<Entry, 'hash'>,
  previous: string,
  { sha256, newSalt }: { sha256: Sha256; newSalt(): string },
): SealedEntry {
  const header = JSON.stringify({ seq, rules, type, step, at, actor });
  const payload = JSON.stringify({ salt: newSalt(), ...content });
  return { header, payload, hash: link(previous, header, payload, sha256) };
}

const ENTRY_TYPES: Record<Entry['type'], true> = {
  start: true,
  step: true,
  inherited: true,
  proposal: true,
  claim: true,
  failure: true,
  retry: true,
  cancel: true,
};

/** An entry that this release does not understand is refused, since to skip it would misread the run. */
export function unseal(sealed: SealedEntry): Entry {
  const { seq, rules = FIRST_RULES, type, step, at, actor } = JSON.parse(sealed.header);
  if (rules > RULES || !Object.hasOwn(ENTRY_TYPES, type)) {
    const what = rules > RULES ? `follows version ${rules} of the rules` : `has the type ${JSON.stringify(type)}`;
    const message = `Entry ${seq} of the run's log ${what}, which this release does not know. Upgrade aip to read it.`;
    throw new Refusal('not_supported', message);
  }
  const { salt: _, ...payload } = JSON.parse(sealed.payload);
  return { seq, rules, type, step, at, actor, payload, hash: sealed.hash };
}

export const payloadLength = (log: readonly SealedEntry[]): number =>
  log.reduce((sum, { payload }) => sum + payload.length, 0);

/** The number of the first entry whose hash is wrong, if there is one. */
export function findBreak(run: RunIdentity, log: readonly SealedEntry[], sha256: Sha256): number | undefined {
  const first = firstLink(run, sha256);
  const seq = log.findIndex(
    ({ header, payload, hash }, index) => hash !== link(log[index - 1]?.hash ?? first, header, payload, sha256),
  );
  return seq < 0 ? undefined : seq;
}
