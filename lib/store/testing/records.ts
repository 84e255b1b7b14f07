import { advance, start } from '../../engine/engine.ts';
import { expandLog } from '../../engine/log/expand.ts';
import { buildManifest, hashManifest } from '../../format/revision.ts';
import { decision, end, folderOf, NOUL, script, sha256, skillOf, valid } from '../../format/testing/skills.ts';
import { validateSkill } from '../../format/validate.ts';
import { engineContext } from '../../host/context.ts';
import { summarizeRun } from '../../protocol/runs/record.ts';

export const OWNER = { id: 'owner', name: 'owner', kind: 'user' };
export const AT = '2030-01-01T00:00:00.000Z';

const STEPS = [decision('ask', { text: 'string' }, { sure: NOUL }, 'work'), script('work', {}, {}, 'end'), end()];

export const change = async (store, writes, name = null) =>
  store.change({ seq: (await store.epoch()) + 1, at: AT, actor: OWNER, action: 'publish', name, detail: {} }, writes);

/** Stores a revision as the service would. */
export async function publish(store, { name = 'demo', description = 'A skill.', purpose = 'Test.', files = {} } = {}) {
  const tree = skillOf(STEPS, files);
  tree['SKILL.md'] = tree['SKILL.md']
    .replace('name: demo', `name: ${name}`)
    .replace('A skill for tests.', description)
    .replace('purpose: Test.', `purpose: ${purpose}`);
  const folder = folderOf(tree, { name });
  const procedure = valid(validateSkill(folder, sha256));
  const manifest = buildManifest(folder.files, sha256);
  const revision = hashManifest(manifest, sha256);
  const contents = manifest.map((entry) => ({ ...folder.files.find(({ path }) => path === entry.path), ...entry }));
  const position = (await store.epoch()) + 1;
  const record = { revision, description, position, published_at: AT, published_by: OWNER, retired: false };
  const writes = [
    { put: 'content', name, revision, definition: procedure.definition, files: contents },
    { put: 'revision', name, record },
    { put: 'name', name, pinned: null, resolved: revision },
  ];
  await change(store, writes, name);
  return { name, revision, procedure, manifest, record };
}

let runs = 0;

/** A run as the engine makes it. `append` is its last call, and `next` makes the next. */
export function newRun(skill, epoch, { actor = OWNER, delegate = false, text = 'hello', at, tally = null } = {}) {
  const id = (++runs).toString(16).padStart(16, '0');
  const context = engineContext(actor, at ?? new Date(Date.parse(AT) + runs).toISOString());
  const position = Date.parse(context.at) * 1000 + runs;
  const wrap = ({ run, entries, sealed, due, obsolete }, before) => ({
    id,
    append: {
      epoch,
      row: {
        ...summarizeRun(skill.procedure, run),
        position,
        version: run.version,
        worker: run.worker,
        head: run.head,
      },
      previousHead: before?.head ?? null,
      sealed,
      expand: () => [...expandLog(skill.procedure, entries, new Map(before?.state))],
      tally,
      due: due.map(({ kind, version }) => ({ kind, version, due_at: AT })),
      obsolete,
    },
    next: (command) => wrap(advance(skill.procedure, run, { version: run.version, ...command }, context), run),
  });
  const identity = { id, name: skill.name, revision: skill.revision };
  return wrap(start(skill.procedure, identity, { input: { text }, delegate }, context));
}

export const YES = { type: 'answer', answer: { sure: true } };
