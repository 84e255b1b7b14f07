import { parse, v4, v7, validate, version } from 'uuid';
import { text } from '../values.ts';
import { type ApiModule, define } from './define.ts';
import { ENCODINGS } from './hash.ts';

/** Versions 1 and 6 count tenths of a microsecond from 1582. */
const GREGORIAN_OFFSET_MS = 12_219_292_800_000;

function epochMilliseconds(id: string): number | undefined {
  if (!validate(id)) return undefined;
  const [low = '', middle = '', high = ''] = id.split('-');
  if (version(id) === 7) return Number.parseInt(low + middle, 16);
  const ticks = { 1: high.slice(1) + middle + low, 6: low + middle + high.slice(1) }[version(id)];
  return ticks ? Number(BigInt(`0x${ticks}`) / 10_000n) - GREGORIAN_OFFSET_MS : undefined;
}

// Node's randomUUIDv7 is not used, because its ids within one millisecond are in no order.
export const uuid: ApiModule = {
  new: define({}, () => v4()),
  ...Object.fromEntries(
    Object.entries({ new_v4: () => v4(), new_v7: () => v7() }).flatMap(([name, make]) =>
      Object.entries(ENCODINGS).map(([ending, encode]) => [
        name + ending,
        define({}, () => (ending ? encode(parse(make())) : make())),
      ]),
    ),
  ),
  to_time_epoch_ms: define({ id: text.nullish() }, ({ id }) => epochMilliseconds(id ?? '')),
};
