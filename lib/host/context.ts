import type { Actor } from '../engine/log/events.ts';
import type { Context } from '../engine/log/recorder.ts';
import { newSalt, sha256 } from './crypto.ts';

/** What the engine needs of this machine, for one call. */
export const engineContext = (actor: Actor, at = new Date().toISOString()): Context => ({ actor, at, sha256, newSalt });
