import type { Actor } from '../../engine/log/events.ts';
import { sha256 } from '../../host/crypto.ts';
import { SCOPES, type Scope } from '../../protocol/access/scopes.ts';
import type { Store } from '../../store/store.ts';
import type { Credential } from './caller.ts';

export interface Identity {
  actor: Actor;
  scopes: readonly Scope[];
  tokenId: string | null;
  /** Milliseconds since 1970. */
  expires: number;
}

/** The principals behind the settings `token` and `read_token`. */
export const BUILT_IN = {
  token: { actor: { id: 'owner', name: 'owner', kind: 'user' }, scopes: SCOPES },
  read_token: { actor: { id: 'reader', name: 'reader', kind: 'service' }, scopes: ['read', 'run'] },
} as const satisfies Record<string, { actor: Actor; scopes: readonly Scope[] }>;

export type TokenSettings = Partial<Record<keyof typeof BUILT_IN, string>>;

export const SERVER: Credential = {
  kind: 'trusted',
  actor: { id: 'server', name: 'server', kind: 'service' },
  scopes: SCOPES,
};

/** Who a secret belongs to, if it is still good for anything. Secrets are compared only by their hashes. */
export async function findIdentity(
  store: Store,
  settings: TokenSettings,
  kind: Exclude<Credential['kind'], 'trusted'>,
  hash: string,
): Promise<Identity | undefined> {
  for (const setting of kind === 'token' ? (['token', 'read_token'] as const) : []) {
    const secret = settings[setting];
    if (secret === undefined || sha256(secret) !== hash) continue;
    const { actor, scopes } = BUILT_IN[setting];
    return { actor: { ...actor, token_id: setting }, scopes, tokenId: null, expires: Number.POSITIVE_INFINITY };
  }

  const record = await store.access.credential({ hash });
  if (record?.kind !== kind || record.revoked) return undefined;
  const principal = await store.access.principal({ id: record.principal_id });
  const parent = record.parent_id === null ? record : await store.access.credential({ id: record.parent_id });
  if (!principal || principal.disabled || !parent || parent.revoked) return undefined;
  return {
    actor: { id: principal.id, name: principal.name, kind: principal.kind, token_id: record.id },
    scopes: record.scopes.filter((scope) => principal.scopes.includes(scope)),
    tokenId: parent.kind === 'token' ? parent.id : null,
    expires: Math.min(
      ...[record, parent].map(({ expires_at }) => (expires_at ? Date.parse(expires_at) : Number.POSITIVE_INFINITY)),
    ),
  };
}
