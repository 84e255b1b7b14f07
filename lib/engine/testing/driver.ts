import { sha256 } from '../../format/testing/skills.ts';
import { advance, start } from '../engine.ts';
import { buildHistory } from '../log/history.ts';
import { replyFor } from '../outcome.ts';
import { Refusal } from '../refusal.ts';
import { getStatus } from '../status.ts';

export const IDENTITY = { id: '0123456789abcdef', name: 'demo', revision: 'a0c9a747cf905794' };
export const STARTER = { id: 'u1', name: 'starter', kind: 'user' };
export const REVIEWER = { id: 'u2', name: 'reviewer', kind: 'user' };
export const WORKER = { id: 's1', name: 'worker', kind: 'service' };
export const AT = '2026-01-01T00:00:00.000Z';

/** Everything that the engine is given is frozen, so any test fails if it writes to it. */
function frozen(value) {
  if (typeof value !== 'object' || value === null || Object.isFrozen(value)) return value;
  if (value instanceof Map) {
    value.set = value.delete = () => {
      throw new Error('The engine wrote to a Map that it was given');
    };
  }
  Object.freeze(value);
  for (const item of value instanceof Map ? value.values() : Object.values(value)) frozen(item);
  return value;
}

export const SALT = '00112233445566778899aabbccddeeff';
export const contextFor = (actor) => frozen({ actor, at: AT, sha256, newSalt: () => SALT });

/** Plays the host of one run: keeps it and its log, and gives the reply to each command. */
export class Driver {
  log = [];
  sealed = [];

  constructor(procedure, input = {}, options = {}) {
    frozen(procedure.definition);
    this.procedure = procedure;
    this.#keep(start(procedure, frozen(IDENTITY), frozen({ input, ...options }), contextFor(STARTER)));
  }

  get status() {
    return getStatus(this.procedure, this.run);
  }

  get history() {
    return buildHistory(this.procedure, this.log);
  }

  get types() {
    return this.log.map(({ type }) => type);
  }

  send(command, actor = STARTER) {
    const versioned = frozen({ version: this.run.version, ...command });
    return this.#keep(advance(this.procedure, this.run, versioned, contextFor(actor)));
  }

  answer(answer, rest = {}, actor = STARTER) {
    return this.send({ type: 'answer', answer, ...rest }, actor);
  }

  retry() {
    return this.send({ type: 'answer' });
  }

  #keep(transition) {
    const { run, entries, sealed } = transition;
    this.transition = transition;
    this.run = frozen(run);
    this.log.push(...entries);
    this.sealed.push(...sealed);
    this.reply = replyFor(this.procedure, run, entries, { defaultTimeout: 60 });
    return this.reply;
  }
}

/** The Refusal that `act` throws, as one flat object. */
export function refusalOf(act) {
  try {
    act();
  } catch (error) {
    if (error instanceof Refusal) return { kind: error.kind, message: error.message, ...error.detail };
    throw error;
  }
  throw new Error('Nothing was refused');
}
