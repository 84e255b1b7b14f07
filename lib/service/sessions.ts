import { Refusal } from '../engine/refusal.ts';
import { sha256 } from '../host/crypto.ts';
import type { SignInLink } from '../protocol/access.ts';
import type { CredentialRecord, Store, Write } from '../store/store.ts';
import type { Caller } from './caller.ts';
import { type Clock, DAY_SECONDS } from './clock.ts';
import { mint } from './credentials.ts';
import type { Directory } from './directory.ts';

const LINK_SECONDS = 30 * 60;
export const SESSION_SECONDS = 7 * DAY_SECONDS;

/** Signing in to the console. A link or a session has its maker's identity and scopes, and ends with the maker's token. */
export class Sessions {
  readonly #store: Store;
  readonly #directory: Directory;
  readonly #clock: Clock;

  constructor(store: Store, directory: Directory, clock: Clock) {
    this.#store = store;
    this.#directory = directory;
    this.#clock = clock;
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
    if (caller.credential.kind === 'session') {
      throw new Refusal(
        'forbidden',
        'A sign-in link is made with a token: a session that could make one would never end.',
      );
    }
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

  signOut(secret: string): Promise<void> {
    return this.#directory.change({ kind: 'session', secret }, async () => ({
      result: undefined,
      log: { action: 'sign_out', detail: {} },
      writes: [await this.#spend(secret)],
    }));
  }
}
