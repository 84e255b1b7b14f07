import { hash, randomBytes } from 'node:crypto';
import type { Sha256 } from '../format/revision.ts';

export const sha256: Sha256 = (data) => hash('sha256', data);

let unused = '';

/** Cut from a batch, since each call for random bytes costs far more than the bytes do. */
function randomHex(digits: number): string {
  if (unused.length < digits) unused = randomBytes(2_048).toHex();
  const hex = unused.slice(0, digits);
  unused = unused.slice(digits);
  return hex;
}

export const newId = (): string => randomHex(16);
export const newSalt = (): string => randomHex(32);

export const newSecret = (): string => `aip_${randomBytes(32).toString('base64url')}`;
