import { Refusal } from '../engine/refusal.ts';
import { quote, quoteAll } from '../format/wording.ts';
import { newId } from '../host/crypto.ts';
import type {
  AddPrincipalRequest,
  AdminEntry,
  AdminLogQuery,
  CreatedToken,
  CreateTokenRequest,
  Principal,
  Token,
} from '../protocol/access.ts';
import type { Page } from '../protocol/paging.ts';
import type { CredentialRecord, Store } from '../store/store.ts';
import { type Caller, demand, demandCatalog } from './caller.ts';
import { type Clock, DAY_SECONDS, timeOf } from './clock.ts';
import { mint } from './credentials.ts';
import type { Change, Directory } from './directory.ts';
import { BUILT_IN, SERVER } from './identities.ts';

const tokenOf = (
  { id, label, scopes, created_at, expires_at, revoked }: CredentialRecord,
  principal: string,
): Token => ({
  id,
  principal,
  label,
  scopes,
  created_at,
  expires_at,
  revoked,
});

/** Users, services and their tokens. */
export class Access {
  readonly #store: Store;
  readonly #directory: Directory;
  readonly #clock: Clock;

  constructor(store: Store, directory: Directory, clock: Clock) {
    this.#store = store;
    this.#directory = directory;
    this.#clock = clock;
  }

  /** Gives a new store the principals that the settings' tokens belong to. */
  async addBuiltIns(): Promise<void> {
    for (const { actor, scopes } of Object.values(BUILT_IN)) {
      await this.#directory.change<unknown>(SERVER, async () =>
        (await this.#store.access.principal({ id: actor.id }))
          ? { result: null }
          : this.#added({ ...actor, scopes: [...scopes] }),
      );
    }
  }

  #added(fields: Omit<Principal, 'disabled' | 'created_at'>): Change<Principal> {
    const record = { ...fields, disabled: false, created_at: timeOf(this.#clock) };
    return { result: record, log: { action: 'add_principal', detail: fields }, writes: [{ put: 'principal', record }] };
  }

  #asAdmin<Result>(caller: Caller, decide: () => Promise<Change<Result>>): Promise<Result> {
    return this.#directory.change(caller.credential, (admin) => {
      demand(admin, 'admin');
      return decide();
    });
  }

  async #principal(name: string): Promise<Principal> {
    const principal = await this.#store.access.principal({ name });
    if (!principal) throw new Refusal('not_found', `There is no user or service named ${quote(name)}.`);
    return principal;
  }

  async principals(caller: Caller): Promise<Principal[]> {
    demand(caller, 'admin');
    return this.#store.access.principals();
  }

  addPrincipal(caller: Caller, { name, kind, scopes }: Required<AddPrincipalRequest>): Promise<Principal> {
    return this.#asAdmin(caller, async () => {
      if (name.toLowerCase() === 'server' || (await this.#store.access.principal({ name }))) {
        throw new Refusal('conflict', `The name ${quote(name)} is taken.`);
      }
      return this.#added({ id: newId(), name, kind, scopes: [...new Set(scopes)] });
    });
  }

  disablePrincipal(caller: Caller, name: string): Promise<Principal> {
    return this.#asAdmin(caller, async () => {
      const principal = await this.#principal(name);
      const setting = Object.entries(BUILT_IN).find(([, { actor }]) => actor.id === principal.id)?.[0];
      if (setting)
        throw new Refusal(
          'conflict',
          `${quote(name)} is built in. To shut it out, change the server's "${setting}" setting.`,
        );
      if (principal.disabled) return { result: principal };
      const record = { ...principal, disabled: true };
      const log = { action: 'disable_principal', detail: { id: record.id, name: record.name } } as const;
      return { result: record, log, writes: [{ put: 'principal', record }] };
    });
  }

  async tokens(caller: Caller): Promise<Token[]> {
    const names = new Map((await this.principals(caller)).map(({ id, name }) => [id, name]));
    return (await this.#store.access.tokens()).map((record) =>
      tokenOf(record, names.get(record.principal_id) ?? record.principal_id),
    );
  }

  createToken(caller: Caller, request: CreateTokenRequest): Promise<CreatedToken> {
    return this.#asAdmin(caller, async () => {
      const owner = await this.#principal(request.principal ?? caller.actor.name);
      if (owner.disabled) throw new Refusal('conflict', `${quote(owner.name)} is disabled.`);
      const scopes = [...new Set(request.scopes ?? owner.scopes)];
      const beyond = scopes.filter((scope) => !owner.scopes.includes(scope));
      if (beyond.length > 0) {
        const message = `A token cannot have more scopes than its owner, and ${quote(owner.name)} lacks ${quoteAll(beyond)}.`;
        throw new Refusal('invalid_request', message, { invalid: ['scopes'] });
      }
      const terms = {
        kind: 'token',
        principal_id: owner.id,
        parent_id: null,
        label: request.label ?? '',
        scopes,
      } as const;
      const { secret, record } = mint(
        terms,
        this.#clock,
        request.expires_in_days && request.expires_in_days * DAY_SECONDS,
      );
      const token = tokenOf(record, owner.name);
      return {
        result: { ...token, token: secret },
        log: { action: 'create_token', detail: token },
        writes: [{ put: 'credential', record }],
      };
    });
  }

  revokeToken(caller: Caller, id: string): Promise<Token> {
    return this.#asAdmin(caller, async () => {
      const found = await this.#store.access.credential({ id });
      const owner = found && (await this.#store.access.principal({ id: found.principal_id }));
      if (!found || !owner) throw new Refusal('not_found', `There is no token with the id ${quote(id)}.`);
      const record = { ...found, revoked: true };
      const result = tokenOf(record, owner.name);
      if (found.revoked) return { result };
      return {
        result,
        log: { action: 'revoke_token', detail: { id, principal: owner.name } },
        writes: [{ put: 'credential', record }],
      };
    });
  }

  /** A procedure's own entries are part of the catalog. The rest are for admins. */
  async log(caller: Caller, query: AdminLogQuery): Promise<Page<AdminEntry>> {
    if (query.name === undefined) demand(caller, 'admin');
    else demandCatalog(caller);
    return this.#store.adminLog(query);
  }
}
