export type { Actor, Attribution, HistoryEntry, Progress } from '../engine/log/events.ts';
export type { RunStatus } from '../engine/run.ts';
export type { Issue } from '../format/issues.ts';
export type { Json, JsonObject } from '../format/values.ts';
export { FORMAT_VERSION } from '../format/version.ts';
export type { DecisionModel, DecisionRequest, ModelAnswer } from '../models/decisions/decision-model.ts';
export { ModelError } from '../models/model-error.ts';
export type { AdminEntry, CreatedToken, Principal, Token, WhoAmI } from '../protocol/access/access.ts';
export type { Scope } from '../protocol/access/scopes.ts';
export type { CatalogEntry, ProcedureInfo, Published, RevisionInfo, SearchHit } from '../protocol/catalog/catalog.ts';
export type { ReplayQuery, ReplayReport } from '../protocol/evidence/replay.ts';
export type { Calibration } from '../protocol/governance/calibration.ts';
export type { GovernanceQuery, QueryListing, QueryName, RowOf } from '../protocol/governance/governance.ts';
export type { RunRecord, RunSummary } from '../protocol/runs/runs.ts';
export type { ExportOptions, VerifyOptions } from './audit/audit.ts';
export type { AuditFault, AuditReport, ExportReport } from './audit/report.ts';
export type { BatchOptions, BatchTally, RowResult } from './batch/batch.ts';
export type { CaseResult, TestOptions, TestReport } from './cases/test-skill.ts';
export { Client, type ClientOptions, type RunsFilter } from './client.ts';
export type { DriveOptions, ResumeOptions } from './driver/options.ts';
export {
  AipError,
  type ErrorOutcome,
  InvalidInput,
  InvalidSkill,
  NoServer,
  NotFound,
  RunError,
  ServerError,
} from './errors.ts';
export type { AgentOptions } from './runs/models.ts';
export type {
  DecisionPause,
  Done,
  Paused,
  Question,
  ReviewPause,
  RunOutcome,
  TaskPause,
  WaitingPause,
} from './runs/outcomes.ts';
export type { ForkOptions, RunOptions, RunRef } from './runs/runner.ts';
export { configure, type Settings, settings } from './settings.ts';
export type { WorkerEvent, WorkerOptions } from './worker/worker.ts';
