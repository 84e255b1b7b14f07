import { Refusal } from '../../engine/refusal.ts';
import { quote, quoteAll } from '../../format/wording.ts';
import { newId } from '../../host/crypto.ts';
import type {
  AddPrincipalRequest,
  AdminEntry,
  AdminLogQuery,
  ChangePrincipalRequest,
  CreatedToken,
  CreateTokenRequest,
  Principal,
  Token,
} from '../../protocol/access/access.ts';
import { authorize } from '../../protocol/access/authorize.ts';
import type { Page } from '../../protocol/paging.ts';
import type { CredentialRecord, Store, Write } from '../../store/store.ts';
import { type Clock, DAY_SECONDS } from '../clock.ts';
import type { Caller } from './caller.ts';
import { mint, signInMethod } from './credentials.ts';
import type { Change, Directory } from './directory.ts';
import { BUILT_IN, SERVER } from './identities.ts';
import { hashPassword } from './passwords.ts';
import { isNameTaken, principalAdded } from './principals.ts';

const toToken = (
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

function refuseBuiltIn({ id, name }: Principal): void {
  const setting = Object.entries(BUILT_IN).find(([, { actor }]) => actor.id === id)?.[0];
  if (setting)
    throw new Refusal(
      'conflict',
      `${quote(name)} is built in. To shut it out, change the server's "${setting}" setting.`,
    );
}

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
          : principalAdded({ ...actor, scopes: [...scopes] }, this.#clock),
      );
    }
  }

  #asAdmin<Result>(caller: Caller, decide: () => Promise<Change<Result>>): Promise<Result> {
    return this.#directory.change(caller.credential, (admin) => {
      authorize(admin, 'access.manage');
      return decide();
    });
  }

  async #principal(name: string): Promise<Principal> {
    const principal = await this.#store.access.principal({ name });
    if (!principal) throw new Refusal('not_found', `There is no user or service named ${quote(name)}.`);
    return principal;
  }

  async principals(caller: Caller): Promise<Principal[]> {
    authorize(caller, 'access.manage');
    return this.#store.access.principals();
  }

  async addPrincipal(caller: Caller, request: AddPrincipalRequest): Promise<Principal> {
    const { name, kind = 'user', scopes = [] } = request;
    authorize(caller, 'access.manage');
    const hash = request.password && (await hashPassword(request.password));
    return this.#asAdmin(caller, async () => {
      if (await isNameTaken(this.#store, name)) throw new Refusal('conflict', `The name ${quote(name)} is taken.`);
      const added = principalAdded({ id: newId(), name, kind, scopes: [...new Set(scopes)] }, this.#clock);
      return { ...added, writes: [...added.writes, ...(hash ? await this.#newPassword(added.result, hash) : [])] };
    });
  }

  async changePrincipal(
    caller: Caller,
    name: string,
    { scopes, password }: ChangePrincipalRequest,
  ): Promise<Principal> {
    authorize(caller, 'access.manage');
    const hash = password && (await hashPassword(password));
    return this.#asAdmin(caller, async () => {
      const principal = await this.#principal(name);
      if (scopes) refuseBuiltIn(principal);
      const record = { ...principal, scopes: [...new Set(scopes ?? principal.scopes)] };
      return {
        result: record,
        log: {
          action: 'change_principal',
          detail: { id: record.id, name: record.name, scopes: record.scopes, new_password: Boolean(hash) },
        },
        writes: [{ put: 'principal', record }, ...(hash ? await this.#newPassword(record, hash) : [])],
      };
    });
  }

  /** Revoking the old password ends the sessions that it opened. */
  async #newPassword({ id, kind, name }: Principal, hash: string): Promise<Write[]> {
    if (kind !== 'user')
      throw new Refusal('invalid_request', `${quote(name)} is a service, and uses tokens, not a password.`, {
        invalid: ['password'],
      });
    const old = await this.#store.access.credentials({ kind: 'password', principal_id: id });
    const records = [
      ...old.map((record) => ({ ...record, revoked: true })),
      signInMethod('password', id, hash, this.#clock),
    ];
    return records.map((record) => ({ put: 'credential', record }));
  }

  disablePrincipal(caller: Caller, name: string): Promise<Principal> {
    return this.#asAdmin(caller, async () => {
      const principal = await this.#principal(name);
      refuseBuiltIn(principal);
      if (principal.disabled) return { result: principal };
      const record = { ...principal, disabled: true };
      const log = { action: 'disable_principal', detail: { id: record.id, name: record.name } } as const;
      return { result: record, log, writes: [{ put: 'principal', record }] };
    });
  }

  async tokens(caller: Caller): Promise<Token[]> {
    const names = new Map((await this.principals(caller)).map(({ id, name }) => [id, name]));
    return (await this.#store.access.credentials({ kind: 'token' })).map((record) =>
      toToken(record, names.get(record.principal_id) ?? record.principal_id),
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
      const token = toToken(record, owner.name);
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
      const result = toToken(record, owner.name);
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
    authorize(caller, query.name === undefined ? 'access.manage' : 'catalog.read');
    return this.#store.adminLog(query);
  }
}
