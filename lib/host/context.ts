import type { Actor } from '../engine/log/events.ts';
import type { Context } from '../engine/log/recorder.ts';
import { newId, sha256 } from './crypto.ts';

const newSalt = (): string => newId() + newId();

/** What the engine needs of this machine, for one call. */
export const engineContext = (actor: Actor, at = new Date().toISOString()): Context => ({ actor, at, sha256, newSalt });
