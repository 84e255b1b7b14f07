import { Refusal } from '../../engine/refusal.ts';
import { parseRef } from '../../format/revision.ts';
import { didYouMean, quote } from '../../format/wording.ts';
import type { NameRecord, RevisionRecord } from '../../store/store.ts';
import type { Directory } from '../access/directory.ts';

export const latestRevision = ({ revisions }: NameRecord): RevisionRecord | undefined =>
  revisions.find(({ retired }) => !retired);

/** What a bare name means: its pin, else its latest revision. */
export const resolvedRevision = (record: NameRecord): RevisionRecord | undefined =>
  record.revisions.find(({ revision }) => revision === record.pinned) ?? latestRevision(record);

export interface Resolution {
  named: NameRecord;
  found: RevisionRecord;
}

export async function findName(directory: Directory, name: string): Promise<NameRecord> {
  const named = await directory.name(name);
  if (named) return named;
  const hint = didYouMean(name, await directory.namesLike(name));
  throw new Refusal('not_found', `The catalog has no procedure named ${quote(name)}.${hint}`);
}

/** `revision` is exact, or `latest`, or absent for what the name resolves to. */
export async function resolve(directory: Directory, name: string, revision?: string | null): Promise<Resolution> {
  const named = await findName(directory, name);
  if (revision === undefined || revision === null || revision === 'latest') {
    const found = revision ? latestRevision(named) : resolvedRevision(named);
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

interface Subject {
  name?: string;
  revision?: string;
}

/** A query's `name`, which may be a ref, and `revision`, as a store has them. A slip would otherwise read as a clean report. */
export async function resolveSubject(directory: Directory, asked: Subject): Promise<Subject> {
  if (asked.name === undefined) {
    if (asked.revision === undefined) return {};
    throw new Refusal('invalid_request', '"revision" needs a "name".', { missing: ['name'] });
  }
  const { name, revision = asked.revision } = parseRef(asked.name);
  if (revision === undefined) return { name: (await findName(directory, name)).name };
  return { name, revision: (await resolve(directory, name, revision)).found.revision };
}
