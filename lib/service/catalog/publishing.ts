import { Refusal } from '../../engine/refusal.ts';
import { holdsSecrets, isSkipped, pathFault, type SkillFile, type SkillFolder } from '../../format/files.ts';
import { fileIssue, formatIssue, type Issue, isError } from '../../format/issues.ts';
import type { Procedure } from '../../format/procedure.ts';
import { buildManifest, hashManifest, revisionId } from '../../format/revision.ts';
import type { JsonObject } from '../../format/values.ts';
import { sha256 } from '../../host/crypto.ts';
import { authorize } from '../../protocol/access/authorize.ts';
import type { Pinned, Published, Retired } from '../../protocol/catalog/catalog.ts';
import type { NameRecord, RevisionRecord, Store, Write } from '../../store/store.ts';
import type { Caller } from '../access/caller.ts';
import type { Directory } from '../access/directory.ts';
import { type Clock, isoTime } from '../clock.ts';
import { findName, latestRevision, resolve, resolvedRevision } from './resolve.ts';

const PERMISSION_BITS = 0o777;

const putName = (record: NameRecord): Write => ({
  put: 'name',
  name: record.name,
  pinned: record.pinned,
  resolved: resolvedRevision(record)?.revision ?? null,
});

/** An upload's files that count, and their procedure. One that is not valid is refused. */
export async function readUpload(
  upload: SkillFolder,
): Promise<{ procedure: Procedure; files: SkillFile[]; issues: Issue[] }> {
  // Loaded here, since a server that is only restarted has no use for the validator.
  const { validateSkill } = await import('../../format/validate.ts');
  const kept = upload.files.filter(({ path }) => pathFault(path) || !isSkipped(path));
  const folder = { ...upload, files: kept.map((file) => ({ ...file, mode: file.mode & PERMISSION_BITS })) };
  const { issues, procedure } = validateSkill(folder, sha256);
  if (!procedure) {
    const [first, ...more] = issues.filter(isError).map(formatIssue);
    const message = `The skill is not valid. ${first}${more.length > 0 ? ` (And ${more.length} more.)` : ''}`;
    throw new Refusal('invalid_skill', message, { issues: issues as unknown as JsonObject[] });
  }
  return { procedure, files: folder.files, issues };
}

/** Changing the catalog: publish, pin and retire. */
export class Publishing {
  readonly #store: Store;
  readonly #directory: Directory;
  readonly #clock: Clock;

  constructor(store: Store, directory: Directory, clock: Clock) {
    this.#store = store;
    this.#directory = directory;
    this.#clock = clock;
  }

  async publish(caller: Caller, upload: SkillFolder): Promise<Published> {
    authorize(caller, 'catalog.change');
    const { procedure, issues, ...folder } = await readUpload(upload);
    const secret = folder.files.find(({ path }) => holdsSecrets(path))?.path;
    if (secret !== undefined) {
      const why =
        'Whoever can see the catalog could read it, for good. Move it out of the skill: scripts get the environment of their runner.';
      throw new Refusal('invalid_skill', `${secret} is not published. ${why}`, {
        issues: [{ ...fileIssue('unsafe_path', why, secret) }],
      });
    }

    const { name, description } = procedure.meta;
    const manifest = buildManifest(folder.files, sha256);
    const revision = hashManifest(manifest, sha256);
    const bytesAt = new Map(folder.files.map(({ path, bytes }) => [path, bytes]));
    const files = manifest.map((entry) => ({ ...entry, bytes: bytesAt.get(entry.path) as Uint8Array }));
    const result = { name, revision, id: revisionId({ name, revision }), warnings: issues };

    return this.#directory.change(caller.credential, async (publisher) => {
      authorize(publisher, 'catalog.change');
      const named = (await this.#directory.name(name)) ?? { name, pinned: null, revisions: [] };
      if (latestRevision(named)?.revision === revision) {
        // Modes are no part of a revision's hash, but a run bit that was forgotten can be mended.
        const stored = await this.#store.catalog.manifest({ name, revision });
        if (stored.every(({ mode }, index) => mode === manifest[index]?.mode)) return { result };
      }
      const record: RevisionRecord = {
        revision,
        description,
        position: publisher.epoch + 1,
        published_at: isoTime(this.#clock),
        published_by: publisher.actor,
        retired: false,
      };
      return {
        result,
        log: { action: 'publish', name, detail: { revision } },
        writes: [
          { put: 'content', name, revision, definition: procedure.definition, files },
          { put: 'revision', name, record },
          putName({ ...named, revisions: [record, ...named.revisions] }),
        ],
      };
    });
  }

  pin(caller: Caller, name: string, revision: string | null): Promise<Pinned> {
    return this.#directory.change(caller.credential, async (publisher) => {
      authorize(publisher, 'catalog.change');
      const named = await findName(this.#directory, name);
      const found = revision === null ? undefined : (await resolve(this.#directory, name, revision)).found;
      if (found?.retired) {
        throw new Refusal(
          'conflict',
          `${name}@${found.revision} is retired, so it cannot be pinned. Publish it again first.`,
        );
      }
      const pinned = found?.revision ?? null;
      const result = { name, pinned };
      if (pinned === named.pinned) return { result };
      const log = { action: pinned ? 'pin' : 'unpin', name, detail: { revision: pinned ?? named.pinned } } as const;
      return { result, log, writes: [putName({ ...named, pinned })] };
    });
  }

  retire(caller: Caller, name: string, revision: string): Promise<Retired> {
    return this.#directory.change(caller.credential, async (publisher) => {
      authorize(publisher, 'catalog.change');
      const { named, found } = await resolve(this.#directory, name, revision);
      const result = { name, retired: found.revision };
      if (found.retired) return { result };
      const pinned = named.pinned === found.revision ? null : named.pinned;
      return {
        result,
        log: { action: 'retire', name, detail: { revision: found.revision } },
        writes: [
          { put: 'revision', name, record: { ...found, retired: true } },
          putName({ name, pinned, revisions: named.revisions.filter((record) => record !== found) }),
        ],
      };
    });
  }
}
