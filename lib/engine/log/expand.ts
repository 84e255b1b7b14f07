/** A stored payload leaves out what folding gives, such as its step's inputs. An expanded one has all of it. */
import type { Procedure } from '../../format/procedure.ts';
import type { Json, JsonObject } from '../../format/values.ts';
import { behaviourFor } from '../steps.ts';
import type { Completion, Entry, Event } from './events.ts';

type State = ReadonlyMap<string, Json>;

const pick = (state: State, keys: readonly string[]): JsonObject =>
  Object.fromEntries(keys.map((key) => [key, state.get(key) ?? null]));

/** `state` is the run's before the event. One of the first rules is expanded already. */
export function expandEvent<Each extends Event>(procedure: Procedure, state: State, event: Each): Each {
  const { type, payload }: Event = event;
  if (!('inputs' in payload) || !payload.inputs) return event;
  const { inputs, ...rest } = payload;
  const input = pick(state, inputs);
  if (type === 'failure' || !('result' in rest)) return { ...event, payload: { ...rest, input } };
  const step = procedure.step(event.step);
  const derived = behaviourFor(step).expand?.(step, input, rest.result, procedure) ?? { input };
  return { ...event, payload: { ...rest, ...derived } };
}

/** A payload as today's rules store it. */
export function condensePayload(payload: Completion): Completion {
  if (payload.inputs) return payload;
  const { input = payload.result, ...rest } = payload;
  return { ...rest, inputs: Object.keys(input), ...behaviourFor(payload).condense?.(payload) };
}

/** The same event, where there is nothing to leave out. */
export function condenseEvent<Each extends Event>(event: Each): Each {
  const { type, payload }: Event = event;
  if ('inputs' in payload) return event;
  if (type === 'step' || type === 'inherited') return { ...event, payload: condensePayload(payload) };
  if (type !== 'failure') return event;
  const { input = {}, ...rest } = payload;
  return { ...event, payload: { ...rest, inputs: Object.keys(input) } };
}

/** The keys that an event adds to the state. */
export function producedBy({ type, payload }: Event): JsonObject {
  if (type === 'start') return payload.input;
  return type === 'step' || type === 'inherited' ? behaviourFor(payload).produced(payload.result) : {};
}

/**
 * One entry at a time, since a long log is far larger expanded. To go on from the middle of a log, give the `state` at
 * that point, which is then kept up to date.
 */
export function* expandLog(
  procedure: Procedure,
  log: Iterable<Entry>,
  state = new Map<string, Json>(),
): Generator<Entry> {
  for (const entry of log) {
    yield expandEvent(procedure, state, entry);
    for (const [key, value] of Object.entries(producedBy(entry))) if (value !== undefined) state.set(key, value);
  }
}

const BRIEF_LENGTH = 16 * 1024;

/** An expanded entry, unless it is long: then its `input` is empty, `inputs` has the names, and its result is as stored. */
export function abridge(entry: Entry): Entry {
  const stored = JSON.stringify(entry).length > BRIEF_LENGTH ? condenseEvent(entry) : entry;
  return stored === entry ? entry : ({ ...stored, payload: { ...stored.payload, input: {} } } as Entry);
}
