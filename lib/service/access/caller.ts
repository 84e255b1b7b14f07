import type { Actor } from '../../engine/log/events.ts';
import type { Subject } from '../../protocol/access/authorize.ts';
import type { Scope } from '../../protocol/access/scopes.ts';

/** What a request shows to say who sends it. */
export type Credential =
  | { kind: 'token' | 'session' | 'link'; secret: string }
  /** The server itself, and callers on a listener that is open to this machine. */
  | { kind: 'trusted'; actor: Actor; scopes: readonly Scope[] };

export interface Caller extends Subject {
  credential: Credential;
  /** The token behind this caller, where that is one in the store. */
  tokenId: string | null;
  /** The epoch at which all of this was true. */
  epoch: number;
}
