import type { Command, Start } from '../../engine/commands.ts';
import { advance, isStale, start } from '../../engine/engine.ts';
import { planFork } from '../../engine/fork.ts';
import type { RunIdentity } from '../../engine/log/chain.ts';
import type { Context } from '../../engine/log/recorder.ts';
import type { Reply } from '../../engine/outcome-schema.ts';
import { Refusal } from '../../engine/refusal.ts';
import { LEASE_SECONDS } from '../../engine/run.ts';
import { awaitedBy } from '../../engine/status.ts';
import type { Visit } from '../../engine/steps/behaviour.ts';
import type { Procedure } from '../../format/procedure.ts';
import { parseRef } from '../../format/revision.ts';
import { completedBy } from '../../format/steps.ts';
import { isObject } from '../../format/values.ts';
import { engineContext } from '../../host/context.ts';
import { authorize, isAllowed } from '../../protocol/access/authorize.ts';
import { leaseStatus } from '../../protocol/runs/lease-status.ts';
import type {
  CancelRequest,
  ClaimRequest,
  ForkRequest,
  Renewal,
  ResultRequest,
  StartRequest,
} from '../../protocol/runs/runs.ts';
import type { Caller } from '../access/caller.ts';
import { resolve } from '../catalog/resolve.ts';
import { isoTime } from '../clock.ts';
import type { Dependencies } from '../dependencies.ts';
import { commit, type Idempotency } from './commit.ts';
import { readLog } from './logs.ts';
import { RunIds } from './run-ids.ts';
import { workerId } from './workers.ts';
import type { RunChange } from './writer.ts';

function authorizeCommand(caller: Caller, { procedure, run }: Visit, command: Command): void {
  if (command.type === 'claim') authorize(caller, 'run.execute', { procedure, run });
  else if (command.type !== 'answer') authorize(caller, 'run.cancel', run);
  else if (command.answer === undefined) authorize(caller, 'run.retry', run);
  // It was meant for another step, and the engine will refuse it as stale.
  else if (isStale(run, command)) authorize(caller, 'run.read', run);
  else authorizeAnswer(caller, { procedure, run }, command.attribution);
}

function authorizeAnswer(caller: Caller, visit: Visit, attribution: unknown): void {
  const { procedure, run } = visit;
  if (completedBy(procedure.step(run.step)) === 'script') authorize(caller, 'run.execute', visit);
  else if (awaitedBy(procedure, run) === 'approval') authorize(caller, 'run.approve', { run, attribution });
  else if (isObject(attribution) && attribution.resolver !== 'manual')
    authorize(caller, 'run.relayModel', { ...visit, reviewed: Boolean(attribution.reviewed) });
  else authorize(caller, 'run.answer', run);
}

/** The calls that move a run. Their callers may come from the cache: see `commit`. */
export class RunCommands {
  readonly #deps: Dependencies;
  readonly #ids = new RunIds();

  constructor(deps: Dependencies) {
    this.#deps = deps;
  }

  start(cachedCaller: Caller, request: StartRequest, idempotency?: Idempotency): Promise<Reply> {
    const { name, revision = request.revision } = parseRef(request.name);
    return commit(this.#deps, cachedCaller, idempotency, async (caller) => {
      authorize(caller, 'run.start');
      const identity = await this.#newRun(caller, name, revision);
      const procedure = await this.#deps.procedures.get(identity);
      return this.#planStart(caller, procedure, identity, { input: request.input ?? {} }, request);
    });
  }

  /** A fork is a start, and so is held to the same pins and retirements. */
  fork(cachedCaller: Caller, id: string, request: ForkRequest, idempotency?: Idempotency): Promise<Reply> {
    return commit(this.#deps, cachedCaller, idempotency, async (caller) => {
      authorize(caller, 'run.start');
      const { procedure, run: parent } = await this.#deps.loader.current(id);
      authorize(caller, 'run.read', parent);
      const identity = await this.#newRun(caller, parent.name, parent.revision);
      const log = await readLog(this.#deps.store, id, parent.version);
      return this.#planStart(caller, procedure, identity, planFork(procedure, parent, log, request), request);
    });
  }

  #planStart(
    caller: Caller,
    procedure: Procedure,
    identity: RunIdentity,
    from: Start,
    { delegate, claim }: StartRequest | ForkRequest,
  ): RunChange {
    const command = { ...from, delegate: delegate || procedure.forWorkers, claim };
    return { procedure, transition: start(procedure, identity, command, this.#context(caller)) };
  }

  async #newRun(caller: Caller, name: string, asked?: string | null): Promise<RunIdentity> {
    const { named, found } = await resolve(this.#deps.directory, name, asked);
    const { revision } = found;
    if (found.retired) throw new Refusal('conflict', `${name}@${revision} is retired, so it cannot be started.`);
    authorize(caller, 'run.startRevision', { name, pinned: named.pinned, revision });
    return { id: this.#ids.next(), name, revision };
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

  /** A renewal postpones the lease's lapse, and the store lets only one of the two win. */
  async renew(caller: Caller, id: string, version: number): Promise<Renewal> {
    const { store, loader, clock } = this.#deps;
    authorize(caller, 'run.list');
    const loaded = await loader.current(id);
    authorize(caller, 'run.execute', loaded);
    const expires_at = isoTime(clock, LEASE_SECONDS);
    const isHeld = leaseStatus(loaded.run, version, caller.actor) === 'held';
    if (isHeld && (await store.due.postpone({ run_id: id, kind: 'lapse', version }, expires_at)))
      return { lease: 'held', expires_at };
    const { run } = isHeld ? await loader.current(id) : loaded;
    return { lease: leaseStatus(run, version, caller.actor), expires_at: null };
  }

  #context({ actor }: Caller): Context {
    return engineContext(actor, isoTime(this.#deps.clock));
  }

  #advance(cachedCaller: Caller, id: string, command: Command, idempotency?: Idempotency): Promise<Reply> {
    const { loader } = this.#deps;
    return commit(this.#deps, cachedCaller, idempotency, async (caller, fresh) => {
      authorize(caller, 'run.list');
      const before = (fresh ? undefined : loader.cached(id)) ?? (await loader.current(id));
      const { procedure, run } = before;
      authorizeCommand(caller, before, command);
      // A starter who answers as a reviewer, with a token that cannot run, must not be left holding a lease.
      const mayLease = command.type !== 'answer' || isAllowed(caller, 'run.start');
      const transition = advance(
        procedure,
        run,
        mayLease ? command : { ...command, claim: false },
        this.#context(caller),
      );
      return { procedure, before, transition };
    });
  }
}
