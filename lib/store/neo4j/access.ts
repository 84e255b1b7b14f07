import type { Principal } from '../../protocol/access/access.ts';
import type { AccessStore, CredentialRecord } from '../store.ts';
import type { Graph } from './graph.ts';

const PRINCIPAL = 'p {.id, .name, .kind, .scopes, .disabled, .created_at}';
const CREDENTIAL =
  'c {.id, .hash, .kind, .principal_id, .parent_id, .label, .scopes, .created_at, .expires_at, .revoked}';

/** `{id: $id}`, for the keys of a filter that are set. They are ours, never a user's. */
export const pattern = (filter: object): string =>
  `{${Object.entries(filter).flatMap(([key, value]) => (value === undefined ? [] : `${key}: $${key}`))}}`;

export class Neo4jAccess implements AccessStore {
  readonly #graph: Graph;

  constructor(graph: Graph) {
    this.#graph = graph;
  }

  async principal(key: { id: string } | { name: string }): Promise<Principal | undefined> {
    const filter = 'id' in key ? key : { folded_name: key.name.toLowerCase() };
    return (
      await this.#graph.column<Principal>(`MATCH (p:Principal ${pattern(filter)}) RETURN ${PRINCIPAL}`, filter)
    )[0];
  }

  /** It sorts first: after `RETURN p {…}`, `p` is the map, and a key that it lacks sorts nothing. */
  principals(): Promise<Principal[]> {
    return this.#graph.column(`MATCH (p:Principal) WITH p ORDER BY p.folded_name RETURN ${PRINCIPAL}`);
  }

  async credential(key: { id: string } | { hash: string }): Promise<CredentialRecord | undefined> {
    return (await this.credentials(key))[0];
  }

  credentials(filter: Partial<CredentialRecord>): Promise<CredentialRecord[]> {
    return this.#graph.column(
      `MATCH (c:Credential ${pattern(filter)}) WITH c ORDER BY c.created_at, c.id RETURN ${CREDENTIAL}`,
      filter,
    );
  }

  async forgetExpired(time: string): Promise<void> {
    await this.#graph.query(
      "MATCH (c:Credential) WHERE c.kind <> 'token' AND c.expires_at < datetime($time) DELETE c",
      { time },
    );
  }
}
