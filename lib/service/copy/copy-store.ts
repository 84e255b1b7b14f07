import { Refusal } from '../../engine/refusal.ts';
import type { Definition } from '../../format/procedure.ts';
import { revisionId } from '../../format/revision.ts';
import type { AdminEntry } from '../../protocol/access/access.ts';
import { everyPage } from '../../protocol/paging.ts';
import type { NameRecord, RevisionRef, RunRow, Store, Write } from '../../store/store.ts';
import { Procedures } from '../catalog/procedures.ts';
import { resolvedRevision } from '../catalog/resolve.ts';
import { eachLog, type StoredRun } from '../runs/logs.ts';
import { planCopy } from './copy-run.ts';

export interface Copied {
  revisions: number;
  runs: number;
  entries: number;
  /** Runs whose chain was already broken in the source. They are copied as they are. */
  broken: string[];
}

const PAGE = 1_000;

interface Snapshot {
  log: AdminEntry[];
  names: NameRecord[];
  others: Write[];
}

/** The catalog and access at one epoch: if they change while being read, they are read again. */
async function readSnapshot(store: Store): Promise<Snapshot> {
  for (;;) {
    const epoch = await store.epoch();
    const names: NameRecord[] = [];
    for await (const items of everyPage((cursor) => store.catalog.names({ limit: PAGE, cursor }))) names.push(...items);
    const others = [
      ...(await store.access.principals()).map((record): Write => ({ put: 'principal', record })),
      ...(await store.access.credentials({})).map((record): Write => ({ put: 'credential', record })),
      ...(await store.storedQueries()).map((record): Write => ({ put: 'query', name: record.name, record })),
    ];
    if (epoch !== (await store.epoch())) continue;
    const log: AdminEntry[] = [];
    for await (const items of everyPage((cursor) =>
      store.adminLog({ limit: PAGE, cursor: cursor ?? String(epoch + 1) }),
    ))
      log.push(...items);
    return { log: log.reverse(), names, others };
  }
}

async function readContent({ catalog }: Store, ref: RevisionRef): Promise<Write> {
  const [definition, manifest, files] = await Promise.all([
    catalog.definition(ref),
    catalog.manifest(ref),
    catalog.files(ref),
  ]);
  const bytesAt = new Map(files.map(({ path, bytes }) => [path, bytes]));
  const contents = manifest.map((entry) => ({ ...entry, bytes: bytesAt.get(entry.path) as Uint8Array }));
  return { put: 'content', ...ref, definition: definition as Definition, files: contents };
}

/** Replays the administrative log. Each revision goes with the entry that last published it, and the rest with the last entry. */
async function copyCatalog(
  from: Store,
  to: Store,
  { log, names, others }: Snapshot,
  onRevision: () => void,
): Promise<void> {
  const published = new Map(
    names.flatMap(({ name, revisions }) => revisions.map((record) => [record.position, { name, record }] as const)),
  );
  const nameWrites = names.map(
    (record): Write => ({
      put: 'name',
      name: record.name,
      pinned: record.pinned,
      resolved: resolvedRevision(record)?.revision ?? null,
    }),
  );
  for (const entry of log) {
    const found = published.get(entry.seq);
    const writes: Write[] = found
      ? [await readContent(from, { name: found.name, revision: found.record.revision }), { put: 'revision', ...found }]
      : [];
    if (!(await to.change(entry, entry === log.at(-1) ? [...writes, ...nameWrites, ...others] : writes)))
      throw written();
    if (found) onRevision();
  }
}

const written = (): Refusal => new Refusal('conflict', 'Something else wrote to the target during the copy.');

/**
 * Copies a store into an empty one. The source may be in use: each run arrives whole, as it stood at
 * some moment of the copy, and runs that start meanwhile are left out. No server opens an unfinished copy.
 */
export async function copyStore(
  from: Store,
  to: Store,
  onProgress: (copied: Copied) => void = () => {},
): Promise<Copied> {
  if ((await from.epoch()) === 0 || (await from.setting('copying')))
    throw new Refusal('not_found', 'The source is empty, or is an unfinished copy.');
  if ((await to.epoch()) > 0 || (await to.setting('copying')))
    throw new Refusal('conflict', 'The target is not empty, and is left as it is.');
  const copied: Copied = { revisions: 0, runs: 0, entries: 0, broken: [] };
  await to.putSetting('copying', 'yes');

  // In this order, every receipt's run is copied, and every run's revision.
  for await (const receipts of everyPage((cursor) => from.runs.receipts({ limit: PAGE, cursor })))
    await to.runs.putReceipts(receipts);
  const [newest] = (await from.runs.list({ limit: 1 })).items;
  const snapshot = await readSnapshot(from);
  await copyCatalog(from, to, snapshot, () => onProgress({ ...copied, revisions: ++copied.revisions }));

  const revisions = new Set(
    snapshot.names.flatMap(({ name, revisions }) => revisions.map(({ revision }) => revisionId({ name, revision }))),
  );
  const procedures = new Procedures(from);
  const hasRevision = ({ row }: { row: RunRow }): boolean => revisions.has(revisionId(row));
  async function copyRun({ row, log }: StoredRun): Promise<void> {
    const sealed = (await Array.fromAsync(log)).flat();
    const { appends, isBroken } = planCopy(await procedures.get(row), row, sealed, snapshot.log.length);
    if (isBroken) copied.broken.push(row.run_id);
    for (const append of appends) if (!(await to.runs.append(append))) throw written();
    copied.runs++;
    copied.entries += sealed.length;
  }
  for await (const batch of eachLog(from, { order: 'oldest', to: (newest?.position ?? 0) + 1 })) {
    const runs = batch.filter(hasRevision);
    // Short logs share a commit. A long one is held in memory alone.
    await Promise.all(runs.filter(({ log }) => Array.isArray(log)).map(copyRun));
    for (const run of runs.filter(({ log }) => !Array.isArray(log))) await copyRun(run);
    onProgress(copied);
  }
  for (const key of ['secret', 'demo'] as const) await to.putSetting(key, (await from.setting(key)) ?? null);
  await to.putSetting('copying', null);
  return copied;
}
