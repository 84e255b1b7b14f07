import { newId, newSecret, sha256 } from '../../host/crypto.ts';
import { SCOPES } from '../../protocol/access/scopes.ts';
import type { CredentialRecord } from '../../store/store.ts';
import { type Clock, isoTime } from '../clock.ts';

type Terms = Pick<CredentialRecord, 'kind' | 'principal_id' | 'parent_id' | 'label' | 'scopes'>;

/** A new secret, and the record that stands for it without holding it. */
export function mint(
  terms: Terms,
  clock: Clock,
  lifeSeconds: number | undefined,
): { secret: string; record: CredentialRecord } {
  const secret = newSecret();
  const expires_at = lifeSeconds === undefined ? null : isoTime(clock, lifeSeconds);
  return {
    secret,
    record: { id: newId(), hash: sha256(secret), ...terms, created_at: isoTime(clock), expires_at, revoked: false },
  };
}

/** It has every scope, so that its sessions have whatever their user has at the time. */
export const signInMethod = (
  kind: 'password' | 'oidc',
  principal_id: string,
  hash: string,
  clock: Clock,
): CredentialRecord => ({
  ...mint({ kind, principal_id, parent_id: null, label: '', scopes: [...SCOPES] }, clock, undefined).record,
  hash,
});
