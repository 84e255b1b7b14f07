import { unseal } from '../../engine/log/chain.ts';
import type { Reply } from '../../engine/outcome-schema.ts';
import { Refusal } from '../../engine/refusal.ts';
import { authorize } from '../../protocol/access/authorize.ts';
import type { Caller } from '../access/caller.ts';
import type { Dependencies } from '../dependencies.ts';
import { buildReply } from './replies.ts';
import type { RunChange } from './writer.ts';

/** An Idempotency-Key, with the hash of the request that carries it. */
export interface Idempotency {
  key: string;
  fingerprint: string;
}

/** Works out a call's effect. With `fresh` false, it may use a run that is out of date. */
type Plan = (caller: Caller, fresh: boolean) => Promise<RunChange>;

/** Each attempt that fails has lost to another writer, so a sound store never comes near this. */
const MOST_ATTEMPTS = 100;

/**
 * The first attempt trusts this process's caches, and the store checks them inside the write, so the
 * usual call reads nothing. Whatever else comes of it, even a refusal, is worked out again from the store.
 */
export async function commit(
  deps: Dependencies,
  cachedCaller: Caller,
  idempotency: Idempotency | undefined,
  plan: Plan,
): Promise<Reply> {
  for (let attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
    const fresh = attempt > 0;
    const caller = fresh ? await deps.directory.identify(cachedCaller.credential) : cachedCaller;
    let refusal: Refusal | undefined;
    try {
      const reply = await write(deps, caller, await plan(caller, fresh), idempotency);
      if (reply) return reply;
    } catch (error) {
      if (!(error instanceof Refusal) || error.kind === 'unavailable') throw error;
      refusal = error;
    }
    if (!fresh) continue;
    // Looked for last, since the first call may have landed only just now.
    const repeat = idempotency && (await firstReply(deps, caller, idempotency));
    if (repeat) return repeat;
    if (refusal) throw refusal;
  }
  throw new Refusal(
    'unavailable',
    'The store would not take the call. Try it again; if that fails too, `aip audit verify` shows whether the run was edited.',
  );
}

/** Nothing, if the store has moved on. The reply comes first, so that one too large to give refuses the call. */
async function write(
  deps: Dependencies,
  caller: Caller,
  change: RunChange,
  idempotency: Idempotency | undefined,
): Promise<Reply | undefined> {
  const { run, entries } = change.transition;
  const reply = await buildReply(deps, caller, { procedure: change.procedure, run }, entries);
  const receipt = idempotency && {
    ...idempotency,
    actor_id: caller.actor.id,
    run_id: run.id,
    from_version: run.version - entries.length,
    to_version: run.version,
    created_at: run.updatedAt,
  };
  return (await deps.writer.write(change, { epoch: caller.epoch, receipt })) ? reply : undefined;
}

/** The reply to a call that has been made before, rebuilt from the entries that it added. */
async function firstReply(
  deps: Dependencies,
  caller: Caller,
  { key, fingerprint }: Idempotency,
): Promise<Reply | undefined> {
  const receipt = await deps.store.runs.receipt(caller.actor.id, key);
  if (!receipt) return undefined;
  if (receipt.fingerprint !== fingerprint) {
    throw new Refusal('invalid_request', 'This Idempotency-Key has been used for a different request.', {
      invalid: ['Idempotency-Key'],
    });
  }
  const { run_id, from_version, to_version } = receipt;
  const loaded = await deps.loader.at(run_id, to_version);
  authorize(caller, 'run.read', loaded.run);
  return buildReply(deps, caller, loaded, (await deps.store.runs.log(run_id, from_version, to_version)).map(unseal));
}
