import type { RunStatus } from '../engine/run.ts';
import { type Issue, isError } from '../format/issues.ts';
import { parseRef, revisionId } from '../format/revision.ts';
import type { JsonObject } from '../format/values.ts';
import type { Env } from '../host/paths.ts';
import { uploadOf } from '../host/upload.ts';
import type { DecisionModel } from '../models/decisions/decision-model.ts';
import type {
  CatalogEntry,
  Pinned,
  ProcedureInfo,
  Published,
  PublishRequest,
  Retired,
  RevisionInfo,
  SearchHit,
} from '../protocol/catalog/catalog.ts';
import type { ReplayQuery, ReplayReport } from '../protocol/evidence/replay.ts';
import type {
  GovernanceQuery,
  QueryListing,
  QueryName,
  RemovedQuery,
  RowOf,
} from '../protocol/governance/governance.ts';
import type { RecordQuery, RunRecord, RunSummary, RunsQuery } from '../protocol/runs/runs.ts';
import { AccessClient } from './access.ts';
import { AuditClient } from './audit/audit.ts';
import type { BatchOptions, BatchTally } from './batch/batch.ts';
import type { TestOptions, TestReport } from './cases/test-skill.ts';
import { Connection } from './connection.ts';
import type { DriveOptions, ResumeOptions } from './driver/options.ts';
import { AipError } from './errors.ts';
import { route } from './http.ts';
import { checkAgent } from './runs/models.ts';
import type { RunOutcome } from './runs/outcomes.ts';
import { type ForkOptions, Runner, type RunOptions, type RunRef } from './runs/runner.ts';
import type { Settings } from './settings.ts';
import type { WorkerOptions } from './worker/worker.ts';

export interface ClientOptions extends Settings {
  /** In place of `process.env`, for settings and for scripts. */
  env?: Env;
  /** One of your own, in place of any that the settings name. */
  decisionModel?: DecisionModel;
}

export interface RunsFilter {
  name?: string;
  status?: RunStatus;
  awaiting?: RunsQuery['awaiting'];
  /** 50 by default. */
  limit?: number;
}

/**
 * Everything that `aip` does. A `target` is a skill's folder (`./name`) or, with a server, `name`,
 * `name@latest` or `name@revision`. The validator and the engine are loaded only by calls that need them.
 */
export class Client {
  readonly access: AccessClient;
  readonly audit: AuditClient;
  readonly #connection: Connection;
  readonly #runner: Runner;

  /** What is not given comes from the environment, then from `aip config`. */
  constructor(options: ClientOptions | string = {}) {
    const {
      env = process.env,
      decisionModel,
      ...given
    } = typeof options === 'string' ? ({ server: options } as ClientOptions) : options;
    this.#connection = new Connection(given, env, decisionModel);
    this.#runner = new Runner(this.#connection);
    this.access = new AccessClient(() => this.#connection.http());
    this.audit = new AuditClient(this.#connection);
  }

  get server(): string | undefined {
    return this.#connection.settings.server;
  }

  /** Runs until the end or a pause. A failed step throws a RunError. */
  async run(target: string, input: object = {}, options: RunOptions = {}): Promise<RunOutcome> {
    if (options.agent) checkAgent(options.agent, await this.info(target));
    return (await this.#runner.prepare(target, options))(input, options);
  }

  /** One run for each row of a JSON Lines or CSV file. Called again, it goes on with the same runs. */
  async batch(target: string, file: string, options: BatchOptions = {}): Promise<BatchTally> {
    const [{ Batch }, info] = await Promise.all([import('./batch/batch.ts'), this.info(target)]);
    if (options.agent) checkAgent(options.agent, info);
    return new Batch(this.#connection, options).run(target, info, file);
  }

  /** Answers a pause. With no answer, it catches up with what others did to the run, or retries a failed step. */
  async resume(run: RunRef, answer?: object, options: ResumeOptions = {}): Promise<RunOutcome> {
    return this.#runner.resume(run, answer, options);
  }

  /** Starts a new run from where `run` stood before the step `at`, and goes on as `run()` does. */
  async fork(run: RunRef, options: ForkOptions): Promise<RunOutcome> {
    if (options.agent) checkAgent(options.agent);
    return this.#runner.fork(run, options);
  }

  /** Where a run stands, with no script run and no model asked. With `wait`, once it has moved or `signal` aborts. */
  async look(run: RunRef, options: Pick<DriveOptions, 'wait' | 'signal'> = {}): Promise<RunOutcome> {
    return this.#runner.look(run, options);
  }

  /** The text of a reference of the task that a run is paused at. */
  async readReference(run: RunRef, uri: string): Promise<string> {
    return this.#runner.reference(run, uri);
  }

  async cancel(run: RunRef, reason?: string): Promise<{ run_id: string; status: 'cancelled' }> {
    return this.#runner.cancel(run, reason);
  }

  /** One run's pause, state and history. */
  async runRecord(run: RunRef, query: RecordQuery = {}): Promise<RunRecord> {
    return this.#runner.record(run, query);
  }

  /** The server's runs, newest first. */
  async runs({ limit = 50, name, status, awaiting }: RunsFilter = {}): Promise<RunSummary[]> {
    return this.#connection.http().list('/runs', { ...(name && parseRef(name)), status, awaiting }, limit);
  }

  /** Runs the scripts and the models of delegated runs until `signal` aborts. */
  async work(options: WorkerOptions): Promise<void> {
    if (options.agent) checkAgent(options.agent);
    const { Worker } = await import('./worker/worker.ts');
    await new Worker(this.#connection.http(), this.#connection.environment, options).run();
  }

  /** Which recorded runs of its name `target` would have changed. No script is run, and no model asked. */
  async replay(target: string, query: Partial<ReplayQuery> = {}): Promise<ReplayReport> {
    const http = this.#connection.http();
    if (!this.#connection.isFolder(target)) return http.json('GET', route`/procedures/${target}/replay`, { query });
    const { loadSkill } = await import('./skills/folder.ts');
    return http.json('POST', '/procedures/replay', { body: { ...uploadOf(loadSkill(target)), ...query } });
  }

  /** Runs the cases in a skill's `tests/` folder. */
  async test(dir: string, options: TestOptions = {}): Promise<TestReport> {
    return (await import('./cases/test-skill.ts')).testSkill(dir, this.#connection.environment, options);
  }

  /** Writes a finished run into a skill's `tests/` folder, and gives the file. */
  async caseFromRun(run: RunRef, dir?: string): Promise<string> {
    return (await import('./cases/case-from-run.ts')).writeCase(await this.runRecord(run), dir);
  }

  /** The governance queries that the server has. */
  async governanceQueries(): Promise<QueryListing[]> {
    return this.#connection.http().json('GET', '/governance');
  }

  /** One query's rows. */
  async governance<Name extends string>(
    name: Name,
    query: Partial<GovernanceQuery> = {},
  ): Promise<(Name extends QueryName ? RowOf<Name> : JsonObject)[]> {
    return this.#connection.http().json('GET', route`/governance/${name}`, { query });
  }

  /** Stores a read-only Cypher query, on a server whose backend is Neo4j. */
  async storeQuery(name: string, body: { cypher: string; description?: string }): Promise<QueryListing> {
    return this.#connection.http().json('PUT', route`/governance/${name}`, { body });
  }

  async removeQuery(name: string): Promise<RemovedQuery> {
    return this.#connection.http().json('DELETE', route`/governance/${name}`);
  }

  async validate(dir: string): Promise<{ valid: boolean; name?: string; issues: Issue[] }> {
    const { validateFolder } = await import('./skills/folder.ts');
    const { procedure, issues } = validateFolder(dir);
    return { valid: !issues.some(isError), name: procedure?.meta.name, issues };
  }

  async info(target: string): Promise<ProcedureInfo | RevisionInfo> {
    if (!this.#connection.isFolder(target)) return this.#connection.http().json('GET', route`/catalog/${target}`);
    const [{ loadSkill }, { describeProcedure }] = await Promise.all([
      import('./skills/folder.ts'),
      import('../protocol/catalog/describe.ts'),
    ]);
    const { procedure, revision, manifest } = loadSkill(target);
    return describeProcedure(procedure, revision, manifest);
  }

  async list(): Promise<CatalogEntry[]> {
    return this.#connection.http().list('/catalog');
  }

  async search(q: string, { limit }: { limit?: number } = {}): Promise<SearchHit[]> {
    return this.#connection.http().json('GET', '/catalog/search', { query: { q, limit } });
  }

  async publish(dir: string): Promise<Published> {
    const { loadSkill } = await import('./skills/folder.ts');
    const { warnings, ...skill } = loadSkill(dir);
    const body: PublishRequest = uploadOf(skill);
    return { ...(await this.#connection.http().json<Published>('POST', '/catalog', { body })), warnings };
  }

  /** Writes a revision to `<out>/<name>`, byte for byte, once its hash is checked. */
  async get(ref: string, { out = '.' }: { out?: string } = {}): Promise<{ id: string; dir: string; issues: Issue[] }> {
    const [{ download }, { writeNewSkill }] = await Promise.all([
      import('./skills/download.ts'),
      import('./skills/write.ts'),
    ]);
    const found = await download(this.#connection.http(), ref);
    const dir = writeNewSkill(out, found.name, found.files);
    return { id: revisionId(found), dir, issues: (await this.validate(dir)).issues };
  }

  /** With null, the name resolves to its latest revision again. */
  async pin(name: string, revision: string | null): Promise<Pinned> {
    return this.#connection.http().json('POST', route`/catalog/${name}/pin`, { body: { revision } });
  }

  async retire(id: string): Promise<Retired> {
    const { name, revision } = parseRef(id);
    if (!revision) throw new AipError('invalid_request', `Name the revision to retire, as ${name}@<revision>.`);
    return this.#connection.http().json('POST', route`/catalog/${name}/retire`, { body: { revision } });
  }
}
