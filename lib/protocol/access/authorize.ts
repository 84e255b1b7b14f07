/** Who may do what. The server enforces this, and the console asks it what to offer. */
import { approvalFault, type Viewer } from '../../engine/approvals.ts';
import type { Actor } from '../../engine/log/events.ts';
import { Refusal } from '../../engine/refusal.ts';
import type { Run } from '../../engine/run.ts';
import type { Visit } from '../../engine/steps/behaviour.ts';
import type { Procedure } from '../../format/procedure.ts';
import type { JsonObject } from '../../format/values.ts';
import type { RunSummary } from '../runs/runs.ts';
import { SCOPE_MEANINGS, type Scope } from './scopes.ts';

/** Whoever is asking. */
export interface Subject {
  actor: Actor;
  scopes: readonly Scope[];
}

type Denial = { message: string; detail?: JsonObject } | undefined;
type AnyRun = Run | Pick<RunSummary, 'run_id' | 'started_by' | 'delegated'>;

/** The runs that a caller may see: all of them, or those that either of the other two admits. */
export interface RunVisibility {
  all: boolean;
  starter: string | undefined;
  delegated: boolean;
}

const has = ({ scopes }: Subject, ...anyOf: Scope[]): boolean => anyOf.some((scope) => scopes.includes(scope));

/** The filter for lists and events. `run.read` is this same rule, for one run. */
export const visibleRuns = (caller: Subject): RunVisibility => ({
  all: has(caller, 'read', 'review'),
  starter: has(caller, 'run') ? caller.actor.id : undefined,
  delegated: has(caller, 'work'),
});

export const toViewer = (caller: Subject): Viewer => ({ actor: caller.actor, reviews: has(caller, 'review') });

const isStarter = (caller: Subject, run: AnyRun): boolean =>
  visibleRuns(caller).starter === ('starter' in run ? run.starter : run.started_by).id;
const isWorker = (caller: Subject, run: AnyRun): boolean => run.delegated && visibleRuns(caller).delegated;

/** The first scope is the one to ask for. */
const needs =
  (scope: Scope, ...orElse: Scope[]) =>
  (caller: Subject): Denial =>
    has(caller, scope, ...orElse)
      ? undefined
      : {
          message: `This needs the "${scope}" scope (to ${SCOPE_MEANINGS[scope]}), which ${caller.actor.name} does not have here.`,
          detail: { scope },
        };

const notYourRun = ({ actor }: Subject, verb: string, run: AnyRun, others?: string): Denial => ({
  message: `${actor.name} may not ${verb} run ${'id' in run ? run.id : run.run_id}. That is for its starter, with the "run" scope${others ? `, and for callers with ${others}` : ''}.`,
});

const starterOrReviewer = (caller: Subject, verb: string, run: AnyRun): Denial =>
  isStarter(caller, run) || has(caller, 'review') ? undefined : notYourRun(caller, verb, run, '"review"');

/** For reporting what a script gave or a model said. */
const mayReport = (caller: Subject, { forWorkers, meta }: Procedure): Denial =>
  !forWorkers || has(caller, 'work')
    ? undefined
    : {
        message: `${meta.name} takes the results of scripts and models only from a worker, and ${caller.actor.name} lacks the "work" scope.`,
        detail: { scope: 'work' },
      };

/** A worker passes on what a model said. It cannot vouch that the answer was reviewed, or settle a review. */
function mayRelayModel(caller: Subject, { procedure, run, reviewed }: Visit & { reviewed: boolean }): Denial {
  const isRelay = run.phase.kind === 'open' && !reviewed && isWorker(caller, run);
  return mayReport(caller, procedure) ?? (isRelay ? undefined : starterOrReviewer(caller, 'answer', run));
}

function mayApprove(caller: Subject, { run, attribution }: { run: Run; attribution: unknown }): Denial {
  const message = approvalFault(toViewer(caller), run, attribution);
  return message === undefined ? undefined : { message, detail: { location: run.step } };
}

/** Each rule takes the caller and the action's resource, if it has one, and says why not. */
const POLICY = {
  'catalog.read': needs('read', 'run', 'work', 'review', 'publish'),
  'catalog.change': needs('publish'),

  /** Also asked before a run is looked for, so that a caller who can see none cannot learn which exist. */
  'run.list': needs('run', 'read', 'review', 'work'),
  'run.start': needs('run'),
  'run.startRevision': (
    caller,
    { name, pinned, revision }: { name: string; pinned: string | null; revision: string },
  ) =>
    pinned === null || pinned === revision || has(caller, 'publish')
      ? undefined
      : {
          message: `${name} is pinned to ${pinned}. Starting another revision needs the "publish" scope.`,
          detail: { scope: 'publish' },
        },
  'run.read': (caller, run: AnyRun) =>
    visibleRuns(caller).all || isStarter(caller, run) || isWorker(caller, run)
      ? undefined
      : notYourRun(caller, 'see', run, '"read" or "review"'),
  'run.answer': (caller, run: AnyRun) => starterOrReviewer(caller, 'answer', run),
  'run.relayModel': mayRelayModel,
  'run.approve': mayApprove,
  'run.retry': (caller, run: AnyRun) => starterOrReviewer(caller, 'retry', run),
  'run.cancel': (caller, run: AnyRun) => starterOrReviewer(caller, 'cancel', run),
  /** Scripts run next to their starter's data, unless the run was handed to workers. */
  'run.execute': (caller, { procedure, run }: { procedure: Procedure; run: AnyRun }) =>
    mayReport(caller, procedure) ??
    (isStarter(caller, run) || isWorker(caller, run)
      ? undefined
      : notYourRun(caller, 'run the scripts of', run, run.delegated ? '"work"' : undefined)),

  'worker.serveOwn': needs('run', 'work'),
  'worker.serveAll': needs('work'),
  'worker.serveProcedure': mayReport,
  /** A caller who sees only their own runs sees the workers that would take them. */
  'worker.read': (caller, { all, actor }: { all: boolean; actor: Actor }) =>
    all || actor.id === caller.actor.id ? undefined : needs('read', 'review')(caller),

  /** These four cover every run. */
  'governance.read': needs('read'),
  'replay.read': needs('read'),
  'audit.read': needs('read'),
  'monitoring.read': needs('read'),

  'governance.store': needs('admin'),
  'access.manage': needs('admin'),
  'access.createLink': (_caller, { kind }: { kind: string }) =>
    kind === 'session'
      ? { message: 'A sign-in link is made with a token: a session that could make one would never end.' }
      : undefined,
} satisfies Record<string, (caller: Subject, resource: never) => Denial>;

export type Action = keyof typeof POLICY;
export const ACTIONS = Object.keys(POLICY) as Action[];

/** The arguments that follow the action: its resource, or none. */
export type Resource<Name extends Action> = (typeof POLICY)[Name] extends (
  caller: Subject,
  ...rest: infer Rest
) => Denial
  ? Rest
  : never;
/** An action that is allowed or not by scopes alone. */
export type ScopeAction = { [Name in Action]: Resource<Name> extends [] ? Name : never }[Action];

const judge = (caller: Subject, action: Action, [resource]: unknown[]): Denial =>
  POLICY[action](caller, resource as never);

export const isAllowed = <Name extends Action>(caller: Subject, action: Name, ...resource: Resource<Name>): boolean =>
  judge(caller, action, resource) === undefined;

export function authorize<Name extends Action>(caller: Subject, action: Name, ...resource: Resource<Name>): void {
  const denial = judge(caller, action, resource);
  if (denial) throw new Refusal('forbidden', denial.message, denial.detail);
}
