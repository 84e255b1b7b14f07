import type { Actor } from '../../engine/log/events.ts';
import { Refusal } from '../../engine/refusal.ts';
import { SCOPE_MEANINGS, type Scope } from '../../protocol/access/scopes.ts';

/** What a request shows to say who sends it. */
export type Credential =
  | { kind: 'token' | 'session' | 'link'; secret: string }
  /** The server itself, and callers on a listener that is open to this machine. */
  | { kind: 'trusted'; actor: Actor; scopes: readonly Scope[] };

export interface Caller {
  actor: Actor;
  scopes: readonly Scope[];
  credential: Credential;
  /** The token behind this caller, where that is one in the store. */
  tokenId: string | null;
  /** The epoch at which all of this was true. */
  epoch: number;
}

export const can = ({ scopes }: Caller, ...anyOf: Scope[]): boolean => anyOf.some((scope) => scopes.includes(scope));

export function demand(caller: Caller, scope: Scope, ...orElse: Scope[]): void {
  if (can(caller, scope, ...orElse)) return;
  const message = `This needs the "${scope}" scope (to ${SCOPE_MEANINGS[scope]}), which ${caller.actor.name} does not have here.`;
  throw new Refusal('forbidden', message, { scope });
}

/** Whoever acts on procedures or their runs must be able to see the procedures. */
export const demandCatalog = (caller: Caller): void => demand(caller, 'read', 'run', 'work', 'review', 'publish');
