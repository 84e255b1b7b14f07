import type { Selectable } from 'kysely';
import type { Principal } from '../../protocol/access/access.ts';
import type { AccessStore, CredentialRecord } from '../store.ts';
import { type Connection, query } from './connection.ts';
import type { GroupCommit } from './group-commit.ts';
import type { Tables } from './tables.generated.ts';

const toPrincipal = (row: Selectable<Tables['principals']>): Principal => ({
  ...row,
  kind: row.kind as Principal['kind'],
  scopes: JSON.parse(row.scopes),
  disabled: row.disabled === 1,
});

const toCredential = (row: Selectable<Tables['credentials']>): CredentialRecord => ({
  ...row,
  kind: row.kind as CredentialRecord['kind'],
  scopes: JSON.parse(row.scopes),
  revoked: row.revoked === 1,
});

const principals = query.selectFrom('principals').selectAll();
const credentials = query.selectFrom('credentials').selectAll();

export class SqliteAccess implements AccessStore {
  readonly #db: Connection;
  readonly #commits: GroupCommit;

  constructor(db: Connection, commits: GroupCommit) {
    this.#db = db;
    this.#commits = commits;
  }

  async principal(key: { id: string } | { name: string }): Promise<Principal | undefined> {
    return this.#db.all(principals.where((where) => where.and(key))).map(toPrincipal)[0];
  }

  async principals(): Promise<Principal[]> {
    return this.#db.all(principals.orderBy('name')).map(toPrincipal);
  }

  async credential(key: { id: string } | { hash: string }): Promise<CredentialRecord | undefined> {
    return this.#db.all(credentials.where((where) => where.and(key))).map(toCredential)[0];
  }

  async credentials(filter: Partial<Pick<CredentialRecord, 'kind' | 'principal_id'>>): Promise<CredentialRecord[]> {
    return this.#db
      .all(
        credentials
          .where((where) => where.and(filter))
          .orderBy('created_at')
          .orderBy('id'),
      )
      .map(toCredential);
  }

  async forgetExpired(time: string): Promise<void> {
    await this.#commits.run(() =>
      this.#db.run(query.deleteFrom('credentials').where('kind', '!=', 'token').where('expires_at', '<', time)),
    );
  }

  putPrincipal(record: Principal): void {
    this.#db.run(
      query
        .replaceInto('principals')
        .values({ ...record, scopes: JSON.stringify(record.scopes), disabled: Number(record.disabled) }),
    );
  }

  putCredential(record: CredentialRecord): void {
    this.#db.run(
      query
        .replaceInto('credentials')
        .values({ ...record, scopes: JSON.stringify(record.scopes), revoked: Number(record.revoked) }),
    );
  }
}
