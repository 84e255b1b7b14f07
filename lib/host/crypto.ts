import { hash, randomBytes, randomUUID } from 'node:crypto';
import type { Sha256 } from '../format/revision.ts';

export const sha256: Sha256 = (data) => hash('sha256', data);

/** 16 hex digits, taken from the parts of a UUID that are wholly random, since Node makes those in bulk. */
export function newId(): string {
  const uuid = randomUUID();
  return uuid.slice(0, 8) + uuid.slice(-8);
}

export const newSecret = (): string => `aip_${randomBytes(32).toString('base64url')}`;
