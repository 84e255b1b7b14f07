import { Refusal } from '../../engine/refusal.ts';
import { newId, sha256 } from '../../host/crypto.ts';
import type { Principal, SignInLink } from '../../protocol/access/access.ts';
import { authorize } from '../../protocol/access/authorize.ts';
import type { CredentialRecord, Store, Write } from '../../store/store.ts';
import { type Clock, DAY_SECONDS } from '../clock.ts';
import type { Caller } from './caller.ts';
import { mint, signInMethod } from './credentials.ts';
import type { Directory } from './directory.ts';
import { SERVER } from './identities.ts';
import { Attempts, isPassword } from './passwords.ts';
import { freeName, principalAdded } from './principals.ts';

const LINK_SECONDS = 30 * 60;
export const SESSION_SECONDS = 7 * DAY_SECONDS;

/** Signing in to the console. A link or a session has its maker's identity and scopes, and ends with the maker's token. */
export class Sessions {
  readonly #store: Store;
  readonly #directory: Directory;
  readonly #clock: Clock;
  readonly #attempts: Attempts;

  constructor(store: Store, directory: Directory, clock: Clock) {
    this.#store = store;
    this.#directory = directory;
    this.#clock = clock;
    this.#attempts = new Attempts(clock);
  }

  #mint(kind: 'link' | 'session', { actor, scopes, tokenId }: Caller): ReturnType<typeof mint> {
    const terms = { kind, principal_id: actor.id, parent_id: tokenId, label: '', scopes: [...scopes] };
    return mint(terms, this.#clock, kind === 'link' ? LINK_SECONDS : SESSION_SECONDS);
  }

  async #spend(secret: string): Promise<Write> {
    const record = (await this.#store.access.credential({ hash: sha256(secret) })) as CredentialRecord;
    return { put: 'credential', record: { ...record, revoked: true } };
  }

  createLink(caller: Caller): Promise<SignInLink> {
    authorize(caller, 'access.createLink', caller.credential);
    return this.#directory.change(caller.credential, async (maker) => {
      const { secret, record } = this.#mint('link', maker);
      // After the `#`, the code reaches no server log, and a link preview cannot spend it.
      const result = { path: `/console/sign-in#code=${secret}`, expires_at: record.expires_at as string };
      return {
        result,
        log: { action: 'create_link', detail: { id: record.id } },
        writes: [{ put: 'credential', record }],
      };
    });
  }

  /** Spends a link's code, and gives the secret of the session that it opens. */
  redeemLink(code: string): Promise<string> {
    return this.#directory.change({ kind: 'link', secret: code }, async (holder) => {
      const { secret, record } = this.#mint('session', holder);
      const writes = [await this.#spend(code), { put: 'credential', record } as const];
      return { result: secret, log: { action: 'sign_in', detail: { id: record.id, by: 'link' } }, writes };
    });
  }

  async signInWithPassword(name: string, password: string): Promise<string> {
    const { access } = this.#store;
    this.#attempts.spend(name);
    const principal = await access.principal({ name });
    const stored =
      principal &&
      (await access.credentials({ kind: 'password', principal_id: principal.id })).find(({ revoked }) => !revoked);
    // Hashed even for a name that has no password, so that the time taken does not tell which names exist.
    if (!(await isPassword(password, stored?.hash)) || !principal || !stored || principal.disabled) {
      throw new Refusal('invalid_token', 'That name and password do not match.');
    }
    this.#attempts.forgive(name);
    return this.#open(principal, stored);
  }

  /** The provider has vouched for `subject`. A newcomer is never matched to a user by name, and has no scopes. */
  async signInWithOidc({
    issuer,
    subject,
    name,
  }: {
    issuer: string;
    subject: string;
    name?: string | null;
  }): Promise<string> {
    const { access } = this.#store;
    const hash = sha256(JSON.stringify([issuer, subject]));
    const method = await this.#directory.change(SERVER, async () => {
      const known = await access.credential({ hash });
      if (known?.kind === 'oidc') return { result: known };
      const added = principalAdded(
        { id: newId(), name: await freeName(this.#store, name ?? subject), kind: 'user', scopes: [] },
        this.#clock,
      );
      const record = signInMethod('oidc', added.result.id, hash, this.#clock);
      return { ...added, result: record, writes: [...added.writes, { put: 'credential', record }] };
    });
    const principal = await access.principal({ id: method.principal_id });
    if (!principal || principal.disabled) throw new Refusal('invalid_token', 'This user is disabled.');
    return this.#open(principal, method);
  }

  #open({ id, name, kind }: Principal, method: CredentialRecord): Promise<string> {
    return this.#directory.change(
      { kind: 'trusted', actor: { id, name, kind }, scopes: method.scopes },
      async (user) => {
        const { secret, record } = this.#mint('session', { ...user, tokenId: method.id });
        return {
          result: secret,
          log: { action: 'sign_in', detail: { id: record.id, by: method.kind } },
          writes: [{ put: 'credential', record }],
        };
      },
    );
  }

  signOut(secret: string): Promise<void> {
    return this.#directory.change({ kind: 'session', secret }, async () => ({
      result: undefined,
      log: { action: 'sign_out', detail: {} },
      writes: [await this.#spend(secret)],
    }));
  }
}
