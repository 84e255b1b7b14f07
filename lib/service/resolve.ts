import { Refusal } from '../engine/refusal.ts';
import { quote } from '../format/wording.ts';
import type { NameRecord, RevisionRecord } from '../store/store.ts';
import type { Directory } from './directory.ts';

export const latestOf = ({ revisions }: NameRecord): RevisionRecord | undefined =>
  revisions.find(({ retired }) => !retired);

/** What a bare name means: its pin, else its latest revision. */
export const resolvedOf = (record: NameRecord): RevisionRecord | undefined =>
  record.revisions.find(({ revision }) => revision === record.pinned) ?? latestOf(record);

export interface Resolution {
  named: NameRecord;
  found: RevisionRecord;
}

export async function findName(directory: Directory, name: string): Promise<NameRecord> {
  const named = await directory.name(name);
  if (!named) throw new Refusal('not_found', `The catalog has no procedure named ${quote(name)}.`);
  return named;
}

/** `revision` is exact, or `latest`, or absent for what the name resolves to. */
export async function resolve(directory: Directory, name: string, revision?: string | null): Promise<Resolution> {
  const named = await findName(directory, name);
  if (revision === undefined || revision === null || revision === 'latest') {
    const found = revision ? latestOf(named) : resolvedOf(named);
    if (!found) throw new Refusal('not_found', `Every revision of ${quote(name)} is retired.`);
    return { named, found };
  }
  const found = named.revisions.find((record) => record.revision === revision);
  if (!found)
    throw new Refusal(
      'not_found',
      `${quote(name)} has no revision ${quote(revision)}. A revision is 16 hex digits, in full.`,
    );
  return { named, found };
}
