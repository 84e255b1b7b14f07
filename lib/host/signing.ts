import { createPublicKey, type KeyObject, sign, verify } from 'node:crypto';

/** Ed25519. Public keys and signatures are written in hex. */
export const publicKeyOf = (privateKey: KeyObject): string =>
  Buffer.from(createPublicKey(privateKey).export({ format: 'jwk' }).x ?? '', 'base64url').toString('hex');

export const signText = (text: string, privateKey: KeyObject): string =>
  sign(null, Buffer.from(text), privateKey).toString('hex');

export function isSignedBy(text: string, signature: string, publicKey: string): boolean {
  const key = { kty: 'OKP', crv: 'Ed25519', x: Buffer.from(publicKey, 'hex').toString('base64url') };
  return (
    /^[0-9a-f]{128}$/.test(signature) &&
    verify(null, Buffer.from(text), createPublicKey({ key, format: 'jwk' }), Buffer.from(signature, 'hex'))
  );
}
