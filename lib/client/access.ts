import type {
  AddPrincipalRequest,
  AdminEntry,
  ChangePrincipalRequest,
  CreatedToken,
  CreateTokenRequest,
  Principal,
  SignInLink,
  Token,
  WhoAmI,
} from '../protocol/access/access.ts';
import { type Http, route } from './http.ts';

/** Users, services and tokens. All but `me` and `signInLink` need the `admin` scope. */
export class AccessClient {
  readonly #http: () => Http;

  constructor(http: () => Http) {
    this.#http = http;
  }

  async me(): Promise<WhoAmI> {
    return this.#http().json('GET', '/access/me');
  }

  /** A URL that signs the caller in to the console, once. */
  async signInLink(): Promise<string> {
    const http = this.#http();
    return http.server + (await http.json<SignInLink>('POST', '/access/links')).path;
  }

  async users(): Promise<Principal[]> {
    return this.#http().json('GET', '/access/users');
  }

  async addUser(body: AddPrincipalRequest): Promise<Principal> {
    return this.#http().json('POST', '/access/users', { body });
  }

  async changeUser(name: string, body: ChangePrincipalRequest): Promise<Principal> {
    return this.#http().json('POST', route`/access/users/${name}`, { body });
  }

  async disableUser(name: string): Promise<Principal> {
    return this.#http().json('POST', route`/access/users/${name}/disable`);
  }

  async tokens(): Promise<Token[]> {
    return this.#http().json('GET', '/access/tokens');
  }

  async createToken(body: CreateTokenRequest = {}): Promise<CreatedToken> {
    return this.#http().json('POST', '/access/tokens', { body });
  }

  async revokeToken(id: string): Promise<Token> {
    return this.#http().json('POST', route`/access/tokens/${id}/revoke`);
  }

  /** The administrative log, newest first. */
  async log({ name, limit = 100 }: { name?: string; limit?: number } = {}): Promise<AdminEntry[]> {
    return this.#http().list('/access/log', { name }, limit);
  }
}
