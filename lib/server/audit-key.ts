import { createPrivateKey, generateKeyPairSync, type KeyObject } from 'node:crypto';
import { existsSync, linkSync, readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import { Refusal } from '../engine/refusal.ts';
import { newId } from '../host/crypto.ts';
import { errorCode, writePrivate } from '../host/files.ts';
import { configDir, type Env } from '../host/paths.ts';

function readKey(file: string): KeyObject {
  try {
    const key = createPrivateKey(readFileSync(file));
    if (key.asymmetricKeyType === 'ed25519') return key;
    throw new Error(`its type is ${key.asymmetricKeyType}`);
  } catch (error) {
    const message = `The audit key ${file} cannot be read as an Ed25519 private key in PEM: ${(error as Error).message}.`;
    throw new Refusal('unavailable', message);
  }
}

/** Linked into place, so that of two servers that make a key at once, both use the first. */
function makeKey(file: string): void {
  const draft = `${file}.${newId()}`;
  writePrivate(draft, generateKeyPairSync('ed25519').privateKey.export({ type: 'pkcs8', format: 'pem' }).toString());
  try {
    linkSync(draft, file);
  } catch (error) {
    if (errorCode(error) !== 'EEXIST') throw error;
  } finally {
    rmSync(draft);
  }
}

/**
 * Gives the key that signs exports. It is kept outside the store, so that whoever can edit the store cannot sign.
 * A file that the settings name is read at once; without one, a key is made when it is first needed.
 */
export function auditKeyFrom(named: string | undefined, env: Env): () => KeyObject {
  let key = named === undefined ? undefined : readKey(named);
  return () => {
    const file = path.join(configDir(env), 'audit-key.pem');
    if (!key && !existsSync(file)) makeKey(file);
    key ??= readKey(file);
    return key;
  };
}
