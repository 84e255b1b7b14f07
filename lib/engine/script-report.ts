import * as z from 'zod';
import { LIMITS } from '../format/limits.ts';
import { describeFaults } from '../format/read/schema-faults.ts';
import type { StepOf } from '../format/schema.ts';
import { isObject, type Json, type JsonObject } from '../format/values.ts';
import { type Event, type Failure, jsonObjectSchema, REPORTED_FAILURES } from './log/events.ts';
import { Refusal } from './refusal.ts';
import { completed, failed } from './steps/behaviour.ts';
import { findMismatch, type Mismatch, MOST_FAULTS_NAMED, shapeOfFields } from './values/fit.ts';
import { checkJson } from './values/json.ts';

const LONGEST_MESSAGE = 4_000;

export const LONGEST_NAME = 255;
export const MOST_NAMES = 1_000;

const names = z.array(z.string().max(LONGEST_NAME)).max(MOST_NAMES);
const circumstances = { seconds: z.number().min(0).optional(), host: z.string().max(255).optional() };
const successSchema = z.strictObject({ output: jsonObjectSchema, ...circumstances });
const failureSchema = z.strictObject({
  error: z.enum(REPORTED_FAILURES),
  message: z.string().optional(),
  exit_code: z.int().optional(),
  stderr: z.string().optional(),
  missing: names.optional(),
  invalid: names.optional(),
  ...circumstances,
});

/** What the client that ran a script says of it. */
export const scriptReportSchema = z.union([successSchema, failureSchema]);
export type ScriptReport = z.output<typeof scriptReportSchema>;

/** The last `bytes` of a text, cut between characters. */
function tail(text: string, bytes: number): string {
  const encoded = new TextEncoder().encode(text.slice(-bytes));
  return encoded.length <= bytes && text.length <= bytes
    ? text
    : new TextDecoder().decode(encoded.subarray(-bytes)).replace(/^\uFFFD+/, '');
}

function readReport(step: StepOf<'execution'>, answer: Json): ScriptReport {
  const parsed = (isObject(answer) && 'error' in answer ? failureSchema : successSchema).safeParse(answer);
  if (parsed.success) return parsed.data;
  const faults = describeFaults(parsed.error, answer).map(({ message }) => message);
  const message = `A script's result is {"output": {…}} or {"error": …}. ${faults.slice(0, MOST_FAULTS_NAMED).join(' ')}`;
  throw new Refusal('invalid_input', message, { location: step.name, missing: [], invalid: ['answer'] });
}

function findOutputMismatch(step: StepOf<'execution'>, output: JsonObject): Mismatch | undefined {
  const what = `The output of ${step.script}`;
  try {
    checkJson(output, what, 'invalid_output');
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { message: error.message, missing: [], invalid: (error.detail.invalid ?? []) as string[] };
  }
  return findMismatch(output, shapeOfFields(step.outputs), what);
}

/** Output that does not fit is the script's fault and not the caller's, so it fails the step. */
export function recordScript(step: StepOf<'execution'>, answer: Json): Event {
  const report = readReport(step, answer);
  const fail = (failure: Omit<Failure, 'resumable'>): Event =>
    failed(step, { ...failure, script: step.script, resumable: true });

  if ('error' in report) {
    const message = report.message?.slice(0, LONGEST_MESSAGE) || `${step.script} failed: ${report.error}.`;
    return fail({ ...report, message, ...(report.stderr && { stderr: tail(report.stderr, LIMITS.stderrBytes) }) });
  }
  const { output, ...rest } = report;
  const mismatch = findOutputMismatch(step, output);
  if (mismatch) return fail({ error: 'invalid_output', ...mismatch, ...rest });
  return completed(step, { result: output, ...rest });
}
