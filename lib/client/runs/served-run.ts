import type { Reply } from '../../engine/outcome-schema.ts';
import { revisionId } from '../../format/revision.ts';
import { newId } from '../../host/crypto.ts';
import type { Env } from '../../host/paths.ts';
import type {
  ClaimRequest,
  ForkRequest,
  RecordQuery,
  Renewal,
  ResultRequest,
  RunRecord,
  StartRequest,
} from '../../protocol/runs/runs.ts';
import { AipError } from '../errors.ts';
import { type Http, route } from '../http.ts';
import { CachedRevision } from '../skills/cache.ts';
import type { RunHost, StartedRun } from './host.ts';
import { RUN_ID } from './run-file.ts';

const WAIT_SECONDS = 20;

export const startServed = (http: Http, body: StartRequest, idempotencyKey: string = newId()): Promise<Reply> =>
  http.json('POST', '/runs', { body, idempotencyKey });

export class ServedRun implements RunHost {
  readonly #http: Http;
  readonly #path: string;
  readonly #env: Env;

  constructor(http: Http, runId: string, env: Env) {
    this.#http = http;
    this.#path = route`/runs/${runId}`;
    this.#env = env;
  }

  /** A new run's id becomes a file's name, so it is checked first. */
  static started(http: Http, reply: Reply, env: Env): StartedRun {
    if (!RUN_ID.test(reply.run_id))
      throw new AipError('bad_reply', `${http.server} did not answer as an AIP server does.`);
    return { host: new ServedRun(http, reply.run_id, env), reply, home: { server: http.server } };
  }

  /** Each call has its own key. Two clients that shared one would both be handed the lease in its reply. */
  #append(action: string, body: object): Promise<Reply> {
    return this.#http.json('POST', `${this.#path}/${action}`, { body, idempotencyKey: newId() });
  }

  current(): Promise<Reply> {
    return this.#http.json('GET', `${this.#path}/pause`);
  }

  next(version: number, signal?: AbortSignal): Promise<Reply> {
    return this.#http.json('GET', `${this.#path}/pause`, { query: { version, wait: WAIT_SECONDS }, signal });
  }

  answer(request: ResultRequest): Promise<Reply> {
    return this.#append('result', request);
  }

  claim(request: ClaimRequest): Promise<Reply> {
    return this.#append('claim', request);
  }

  cancel(reason?: string): Promise<Reply> {
    return this.#append('cancel', { reason });
  }

  async fork(request: ForkRequest): Promise<StartedRun> {
    return ServedRun.started(this.#http, await this.#append('fork', request), this.#env);
  }

  async renew(version: number): Promise<Renewal['lease']> {
    return (await this.#http.json<Renewal>('POST', `${this.#path}/renew`, { body: { version } })).lease;
  }

  record(query: RecordQuery): Promise<RunRecord> {
    return this.#http.json('GET', this.#path, { query });
  }

  async skillDir(ref: { name: string; revision: string }): Promise<string> {
    const cached = new CachedRevision(ref, this.#env);
    if (!cached.read()) {
      const { download } = await import('../skills/download.ts');
      const { manifest, files } = await download(this.#http, revisionId(ref));
      await cached.write(manifest, files, { durable: false });
    }
    return cached.dir;
  }
}
