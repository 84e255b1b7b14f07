import { newId, newSecret, sha256 } from '../host/crypto.ts';
import type { CredentialRecord } from '../store/store.ts';
import { type Clock, timeOf } from './clock.ts';

type Terms = Pick<CredentialRecord, 'kind' | 'principal_id' | 'parent_id' | 'label' | 'scopes'>;

/** A new secret, and the record that stands for it without holding it. */
export function mint(
  terms: Terms,
  clock: Clock,
  lifeSeconds: number | undefined,
): { secret: string; record: CredentialRecord } {
  const secret = newSecret();
  const expires_at = lifeSeconds === undefined ? null : timeOf(clock, lifeSeconds);
  return {
    secret,
    record: { id: newId(), hash: sha256(secret), ...terms, created_at: timeOf(clock), expires_at, revoked: false },
  };
}
