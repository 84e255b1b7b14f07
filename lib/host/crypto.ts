import type { Sha256 } from '../format/revision.ts';

let loaded: typeof import('node:crypto') | undefined;

/** Loaded at first use: it takes 3 ms, and the quickest commands do without it. */
export function nodeCrypto(): typeof import('node:crypto') {
  loaded ??= process.getBuiltinModule('node:crypto');
  return loaded;
}

export const sha256: Sha256 = (data) => nodeCrypto().hash('sha256', data);

/** 16 hex digits, taken from the parts of a UUID that are wholly random, since Node makes those in bulk. */
export function newId(): string {
  const uuid = nodeCrypto().randomUUID();
  return uuid.slice(0, 8) + uuid.slice(-8);
}

export const newSecret = (): string => `aip_${nodeCrypto().randomBytes(32).toString('base64url')}`;
