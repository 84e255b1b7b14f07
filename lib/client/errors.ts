import { Refusal } from '../engine/refusal.ts';
import type { Issue } from '../format/issues.ts';
import type { JsonObject } from '../format/values.ts';
import { FileError } from '../host/files.ts';
import { STATUS_OF } from '../protocol/errors.ts';

/** The run that a call was about, which a refusal leaves as it was. */
export interface RunPlace {
  run_id: string;
  run_file: string;
  step: string | null;
}

/** The one JSON object that `aip run` and `aip resume` print when they exit 1. */
export interface ErrorOutcome {
  error: string;
  step: string | null;
  message: string;
  run_id: string | null;
  resumable: boolean;
  run_file?: string;
  [detail: string]: unknown;
}

const OWN_NAME = new Set(['invalid_input', 'invalid_output', 'invalid_skill', 'limit_exceeded']);
/** After these, no call on the run can do better. */
const FINAL = new Set(['server', 'not_found']);

export class AipError extends Error {
  override readonly name: string = 'AipError';
  /** The API's error kind, or a failed step's. */
  readonly kind: string;
  readonly detail: JsonObject;
  run?: RunPlace;

  constructor(kind: string, message: string, detail: JsonObject = {}, options?: ErrorOptions) {
    super(message, options);
    this.kind = kind;
    this.detail = detail;
  }

  toJSON(): ErrorOutcome {
    const { location, ...detail } = this.detail;
    const named = OWN_NAME.has(this.kind);
    const status = STATUS_OF[this.kind as keyof typeof STATUS_OF];
    return {
      error: named ? this.kind : 'server',
      step: typeof location === 'string' ? location : (this.run?.step ?? null),
      message: this.message,
      ...(!named && { kind: this.kind, ...(status && { status }) }),
      ...detail,
      run_id: this.run?.run_id ?? null,
      resumable: this.run !== undefined && !FINAL.has(this.kind),
      ...(this.run && { run_file: this.run.run_file }),
    };
  }
}

/** A step failed, or the run was cancelled. */
export class RunError extends AipError {
  override readonly name = 'RunError';
  readonly resumable: boolean;
  readonly #outcome: ErrorOutcome;

  constructor(outcome: ErrorOutcome & RunPlace) {
    const { error, message, step, run_id, run_file, resumable, ...detail } = outcome;
    super(error, message, detail as JsonObject);
    this.run = { run_id, run_file, step };
    this.resumable = resumable;
    this.#outcome = outcome;
  }

  override toJSON(): ErrorOutcome {
    return this.#outcome;
  }
}

/** The server refused the call, or could not be reached. */
export class ServerError extends AipError {
  override readonly name = 'ServerError';
}

/** The call needs a server, and none is set. */
export class NoServer extends AipError {
  override readonly name = 'NoServer';

  constructor(cause = 'No server is set.') {
    super('no_server', `${cause} Set one with \`aip config --server URL\`, or AIP_SERVER.`);
  }
}

export class NotFound extends AipError {
  override readonly name = 'NotFound';
}

export class InvalidSkill extends AipError {
  override readonly name = 'InvalidSkill';

  get issues(): Issue[] {
    return this.detail.issues as unknown as Issue[];
  }
}

/** An input or an answer does not fit. `detail.missing` and `detail.invalid` name the keys. */
export class InvalidInput extends AipError {
  override readonly name = 'InvalidInput';
}

export function errorOfKind(kind: string, message: string, detail?: JsonObject): AipError {
  if (kind === 'not_found') return new NotFound(kind, message, detail);
  if (kind === 'invalid_skill') return new InvalidSkill(kind, message, detail);
  return new (OWN_NAME.has(kind) ? InvalidInput : ServerError)(kind, message, detail);
}

/** The engine refuses a folder run as the server would a served one, and callers see the same error. */
export function asAipError(error: unknown): unknown {
  if (error instanceof FileError) return new AipError('file_error', error.message, {}, { cause: error });
  return error instanceof Refusal ? errorOfKind(error.kind, error.message, error.detail) : error;
}

export const hasKind = (error: unknown, ...kinds: string[]): boolean =>
  (error instanceof AipError || error instanceof Refusal) && kinds.includes(error.kind);

/** What a proxy may answer while the server behind it is away or busy. */
const isGatewayStatus = (status: number): boolean => status < 400 || status >= 500 || [404, 408, 429].includes(status);

/** Whether the server was out of reach or briefly unable, so that the same call may yet succeed. */
export function isTemporary(error: unknown): boolean {
  if (error instanceof AipError && error.kind === 'bad_reply') return isGatewayStatus(Number(error.detail.status));
  return hasKind(error, 'unreachable', 'unavailable', 'internal', 'too_many_attempts');
}
