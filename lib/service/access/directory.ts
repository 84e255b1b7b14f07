import { Refusal } from '../../engine/refusal.ts';
import { sha256 } from '../../host/crypto.ts';
import type { AdminEntry } from '../../protocol/access/access.ts';
import type { NameRecord, Store, Write } from '../../store/store.ts';
import { searchWords } from '../catalog/search-words.ts';
import { type Clock, isoTime } from '../clock.ts';
import type { Caller, Credential } from './caller.ts';
import { findIdentity, type Identity, type TokenSettings } from './identities.ts';

/** What this process has read of the catalog and of access, none of it older than `epoch`. */
interface Snapshot {
  epoch: number;
  identities: Map<string, Identity>;
  names: Map<string, NameRecord>;
}

export interface Change<Result> {
  result: Result;
  /** Absent where things are already as asked. */
  log?: Pick<AdminEntry, 'action' | 'detail'> & { name?: string };
  writes?: Write[];
}

const INVALID: Record<Exclude<Credential['kind'], 'trusted'>, string> = {
  token: 'The token is unknown to this server, or is revoked or expired, or its owner is disabled.',
  session: 'The session has ended. Sign in again.',
  link: 'This sign-in link has been used, or has expired. `aip console` makes another.',
};

const emptySnapshot = (epoch: number): Snapshot => ({ epoch, identities: new Map(), names: new Map() });

/**
 * Who is who, and what each name resolves to. These are cached until the store's epoch moves. A
 * read checks the epoch first; a write names the epoch that it relied on, and the store checks it.
 */
export class Directory {
  readonly #store: Store;
  readonly #settings: TokenSettings;
  readonly #clock: Clock;
  #snapshot = emptySnapshot(-1);

  constructor(store: Store, settings: TokenSettings, clock: Clock) {
    this.#store = store;
    this.#settings = settings;
    this.#clock = clock;
  }

  async identify(credential: Credential): Promise<Caller> {
    const epoch = await this.#store.epoch();
    // It goes back where an older store has been restored.
    if (epoch !== this.#snapshot.epoch) this.#snapshot = emptySnapshot(epoch);
    return this.identifyFromCache(credential);
  }

  /** Without asking the store whether the cache still holds: only for calls that end in a write that checks. */
  async identifyFromCache(credential: Credential): Promise<Caller> {
    const { epoch, identities } = this.#snapshot;
    if (credential.kind === 'trusted')
      return { actor: credential.actor, scopes: credential.scopes, credential, tokenId: null, epoch };

    const hash = sha256(credential.secret);
    const key = credential.kind + hash;
    const identity = identities.get(key) ?? (await findIdentity(this.#store, this.#settings, credential.kind, hash));
    if (!identity || identity.expires <= this.#clock()) throw new Refusal('invalid_token', INVALID[credential.kind]);
    identities.set(key, identity);
    return { actor: identity.actor, scopes: identity.scopes, credential, tokenId: identity.tokenId, epoch };
  }

  async name(name: string): Promise<NameRecord | undefined> {
    const { names } = this.#snapshot;
    const record = names.get(name) ?? (await this.#store.catalog.name(name));
    if (record) names.set(name, record);
    return record;
  }

  /** Names that share a word with `name`, or its first letters. */
  async namesLike(name: string): Promise<string[]> {
    const hits = await this.#store.catalog.search(searchWords(`${name} ${name.slice(0, 3)}`), 50);
    return hits.map((hit) => hit.name);
  }

  /** Commits what `decide` gives. If another change lands first, it decides again on what is true then. */
  async change<Result>(credential: Credential, decide: (caller: Caller) => Promise<Change<Result>>): Promise<Result> {
    for (;;) {
      const caller = await this.identify(credential);
      const { result, log, writes = [] } = await decide(caller);
      if (!log) return result;
      const entry = {
        seq: caller.epoch + 1,
        at: isoTime(this.#clock),
        actor: caller.actor,
        ...log,
        name: log.name ?? null,
      };
      if (await this.#store.change(entry, writes)) return result;
    }
  }
}
