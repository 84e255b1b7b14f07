import type { Command, Start } from '../../engine/commands.ts';
import { advance, start } from '../../engine/engine.ts';
import { planFork } from '../../engine/fork.ts';
import type { RunIdentity } from '../../engine/log/chain.ts';
import type { Entry } from '../../engine/log/events.ts';
import { buildHistory } from '../../engine/log/history.ts';
import type { Context, Transition } from '../../engine/log/recorder.ts';
import { assertRoom } from '../../engine/log/size.ts';
import { needsHistory, replyFor } from '../../engine/outcome.ts';
import type { Reply } from '../../engine/outcome-schema.ts';
import { Refusal } from '../../engine/refusal.ts';
import { LEASE_SECONDS, type Run } from '../../engine/run.ts';
import type { Procedure } from '../../format/procedure.ts';
import { parseRef } from '../../format/revision.ts';
import { newId, sha256 } from '../../host/crypto.ts';
import { leaseStatus } from '../../protocol/runs/lease-status.ts';
import type {
  CancelRequest,
  ClaimRequest,
  ForkRequest,
  Renewal,
  ResultRequest,
  StartRequest,
} from '../../protocol/runs/runs.ts';
import { type Caller, can, demand } from '../access/caller.ts';
import { SERVER } from '../access/identities.ts';
import { demandRightTo, demandRuns, demandScriptRunner, demandSight, toViewer } from '../access/run-access.ts';
import { resolve } from '../catalog/resolve.ts';
import { isoTime } from '../clock.ts';
import type { Dependencies } from '../dependencies.ts';
import { type Base, newBase } from './live-runs.ts';
import { workerId } from './workers.ts';

/** An Idempotency-Key, with the hash of the request that carries it. */
export interface Idempotency {
  key: string;
  fingerprint: string;
}

interface Planned {
  base: Base;
  transition: Transition;
}

/** Works out a call's effect. With `fresh` false, it may use a run that is out of date. */
type Plan = (caller: Caller, fresh: boolean) => Promise<Planned>;

export async function replyOf(
  deps: Dependencies,
  caller: Caller,
  procedure: Procedure,
  run: Run,
  entries: readonly Entry[],
): Promise<Reply> {
  const history = needsHistory(procedure, run)
    ? buildHistory((await deps.live.withLog(run.id, run.version)).log)
    : undefined;
  return replyFor(procedure, run, entries, { defaultTimeout: deps.defaultTimeout, history, viewer: toViewer(caller) });
}

/** The calls that add to a run's log. Their callers may come from the cache: see `#commit`. */
export class RunCommands {
  readonly #deps: Dependencies;

  constructor(deps: Dependencies) {
    this.#deps = deps;
  }

  start(firstCaller: Caller, request: StartRequest, idempotency?: Idempotency): Promise<Reply> {
    const { name, revision = request.revision } = parseRef(request.name);
    return this.#commit(firstCaller, idempotency, async (caller) => {
      demand(caller, 'run');
      const identity = await this.#newRun(caller, name, revision);
      const procedure = await this.#deps.procedures.get(identity);
      return this.#started(caller, procedure, identity, { input: request.input ?? {} }, request);
    });
  }

  /** A fork is a start, and so is held to the same pins and retirements. */
  fork(firstCaller: Caller, id: string, request: ForkRequest, idempotency?: Idempotency): Promise<Reply> {
    return this.#commit(firstCaller, idempotency, async (caller) => {
      demand(caller, 'run');
      const { loaded, log } = await this.#deps.live.withLog(id);
      const { procedure, run: parent } = loaded;
      demandSight(caller, parent);
      const identity = await this.#newRun(caller, parent.name, parent.revision);
      return this.#started(caller, procedure, identity, planFork(procedure, parent, log, request), request);
    });
  }

  #started(
    caller: Caller,
    procedure: Procedure,
    identity: RunIdentity,
    from: Start,
    { delegate, claim }: StartRequest | ForkRequest,
  ): Planned {
    const command = { ...from, delegate: delegate || procedure.forWorkers, claim };
    return { base: newBase(procedure), transition: start(procedure, identity, command, this.#context(caller)) };
  }

  async #newRun(caller: Caller, name: string, revision?: string | null): Promise<RunIdentity> {
    const { named, found } = await resolve(this.#deps.directory, name, revision);
    if (found.retired) throw new Refusal('conflict', `${name}@${found.revision} is retired, so it cannot be started.`);
    if (named.pinned !== null && named.pinned !== found.revision && !can(caller, 'publish')) {
      const message = `${name} is pinned to ${named.pinned}. Starting another revision needs the "publish" scope.`;
      throw new Refusal('forbidden', message, { scope: 'publish' });
    }
    return { id: newId(), name, revision: found.revision };
  }

  answer(caller: Caller, id: string, request: ResultRequest, idempotency?: Idempotency): Promise<Reply> {
    const command: Command = {
      type: 'answer',
      ...request,
      step: request.step ?? undefined,
      answer: request.answer ?? undefined,
    };
    return this.#advance(caller, id, command, idempotency);
  }

  claim(caller: Caller, id: string, request: ClaimRequest, idempotency?: Idempotency): Promise<Reply> {
    const worker = request.worker && workerId(caller, request.worker);
    return this.#advance(caller, id, { type: 'claim', ...request, worker }, idempotency);
  }

  cancel(caller: Caller, id: string, request: CancelRequest, idempotency?: Idempotency): Promise<Reply> {
    return this.#advance(caller, id, { type: 'cancel', ...request }, idempotency);
  }

  async renew(caller: Caller, id: string, version: number): Promise<Renewal> {
    const { store, live, clock } = this.#deps;
    demandRuns(caller);
    for (;;) {
      const { procedure, run } = await live.current(id);
      demandScriptRunner(caller, procedure, run);
      const lease = leaseStatus(run, version, caller.actor);
      if (lease !== 'held') return { lease, expires_at: null };
      const expires_at = isoTime(clock, LEASE_SECONDS);
      if (await store.runs.extendLease(id, version, expires_at)) return { lease, expires_at };
    }
  }

  /** Fails the steps whose runners have gone silent. Any number of servers may do this at once. */
  async lapseExpired(): Promise<void> {
    const { store, directory, clock } = this.#deps;
    const expired = await store.runs.leasesExpiredBy(isoTime(clock));
    await Promise.all(
      expired.map(async ({ run_id, version }) => {
        try {
          await this.#advance(await directory.identify(SERVER), run_id, { type: 'lapse', version });
        } catch (error) {
          if (!(error instanceof Refusal && error.kind === 'stale_run')) throw error;
        }
      }),
    );
  }

  #context({ actor }: Caller): Context {
    return { actor, at: isoTime(this.#deps.clock), sha256 };
  }

  #advance(firstCaller: Caller, id: string, command: Command, idempotency?: Idempotency): Promise<Reply> {
    const { live } = this.#deps;
    return this.#commit(firstCaller, idempotency, async (caller, fresh) => {
      demandRuns(caller);
      const base = (fresh ? undefined : live.cached(id)) ?? (await live.current(id));
      demandRightTo(command, caller, base.procedure, base.run);
      // A starter who answers as a reviewer, with a token that cannot run, must not be left holding a lease.
      const allowed = command.type === 'answer' && !can(caller, 'run') ? { ...command, claim: false } : command;
      return { base, transition: advance(base.procedure, base.run, allowed, this.#context(caller)) };
    });
  }

  /**
   * The first try trusts this process's caches, and the store checks them inside the write, so the
   * usual call reads nothing. Whatever else comes of it, even a refusal, is worked out again from the store.
   */
  async #commit(firstCaller: Caller, idempotency: Idempotency | undefined, plan: Plan): Promise<Reply> {
    const { directory, live } = this.#deps;
    for (let fresh = false; ; fresh = true) {
      const caller = fresh ? await directory.identify(firstCaller.credential) : firstCaller;
      let planned: Planned;
      try {
        planned = await plan(caller, fresh);
        assertRoom(planned.base.size, planned.transition);
      } catch (error) {
        if (!(error instanceof Refusal) || error.kind === 'unavailable') throw error;
        if (!fresh) continue;
        // Looked for after the refusal, since the first call may have landed only just before it.
        const repeat = idempotency && (await this.#repeat(caller, idempotency));
        if (repeat) return repeat;
        throw error;
      }

      const { run, entries } = planned.transition;
      const receipt = idempotency && {
        ...idempotency,
        actor_id: caller.actor.id,
        run_id: run.id,
        from_version: run.version - entries.length,
        to_version: run.version,
        created_at: run.updatedAt,
      };
      if (await live.commit(planned.base, planned.transition, caller.epoch, receipt)) {
        return replyOf(this.#deps, caller, planned.base.procedure, run, entries);
      }
      const repeat = fresh && idempotency && (await this.#repeat(caller, idempotency));
      if (repeat) return repeat;
    }
  }

  /** The first reply to a call that has been made before, rebuilt from the entries that it added. */
  async #repeat(caller: Caller, { key, fingerprint }: Idempotency): Promise<Reply | undefined> {
    const receipt = await this.#deps.store.runs.receipt(caller.actor.id, key);
    if (!receipt) return undefined;
    if (receipt.fingerprint !== fingerprint) {
      throw new Refusal('invalid_request', 'This Idempotency-Key has been used for a different request.', {
        invalid: ['Idempotency-Key'],
      });
    }
    const { loaded, log } = await this.#deps.live.withLog(receipt.run_id, receipt.to_version);
    demandSight(caller, loaded.run);
    return replyOf(this.#deps, caller, loaded.procedure, loaded.run, log.slice(receipt.from_version));
  }
}
