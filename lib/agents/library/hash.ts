import { createHash } from 'node:crypto';
import { blake3 } from '@noble/hashes/blake3.js';
import { base58 } from '@scure/base';
import { type ApiModule, bytes, define } from './define.ts';

interface Hasher {
  update(bytes: Uint8Array): Hasher;
  digest(): Uint8Array;
}

export const HASHERS: Record<string, () => Hasher> = {
  sha256: () => createHash('sha256'),
  sha512: () => createHash('sha512'),
  blake3: () => blake3.create(),
};

/** By the ending of a function's name. */
export const ENCODINGS = {
  '': (digest: Uint8Array) => Buffer.from(digest).toString('hex'),
  _b64: (digest: Uint8Array) => Buffer.from(digest).toString('base64'),
  _b64u: (digest: Uint8Array) => Buffer.from(digest).toString('base64url'),
  _b58: (digest: Uint8Array) => base58.encode(digest),
};

export const hash: ApiModule = Object.fromEntries(
  Object.entries(HASHERS).flatMap(([name, start]) =>
    Object.entries(ENCODINGS).map(([ending, encode]) => [
      name + ending,
      define({ content: bytes }, ({ content }) => encode(start().update(Buffer.from(content)).digest())),
    ]),
  ),
);
