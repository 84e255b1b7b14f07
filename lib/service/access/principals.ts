import type { Principal } from '../../protocol/access/access.ts';
import type { Store } from '../../store/store.ts';
import { type Clock, isoTime } from '../clock.ts';
import type { Change } from './directory.ts';

export function principalAdded(
  fields: Omit<Principal, 'disabled' | 'created_at'>,
  clock: Clock,
): Required<Change<Principal>> {
  const record = { ...fields, disabled: false, created_at: isoTime(clock) };
  return { result: record, log: { action: 'add_principal', detail: fields }, writes: [{ put: 'principal', record }] };
}

/** The server signs what it does itself as "server". */
export const isNameTaken = async (store: Store, name: string): Promise<boolean> =>
  name.toLowerCase() === 'server' || (await store.access.principal({ name })) !== undefined;

/** A name that nobody has, as like `wanted` as may be. */
export async function freeName(store: Store, wanted: string): Promise<string> {
  const stem = (wanted.match(/[\p{L}\p{N}][\p{L}\p{N}._@+-]*/gu)?.join('-') ?? 'user').slice(0, 90).toWellFormed();
  for (let count = 1; ; count++) {
    const name = count === 1 ? stem : `${stem}-${count}`;
    if (!(await isNameTaken(store, name))) return name;
  }
}
