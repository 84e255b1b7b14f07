import { existsSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { stringify } from 'yaml';
import type { HistoryEntry } from '../../engine/log/events.ts';
import { doubts } from '../../engine/steps/review.ts';
import { behaviourFor } from '../../engine/steps.ts';
import { SKILL_MD } from '../../format/issues.ts';
import type { Procedure } from '../../format/procedure.ts';
import { completedBy } from '../../format/steps.ts';
import type { JsonObject } from '../../format/values.ts';
import { makeFolder } from '../../host/files.ts';
import type { RunRecord } from '../../protocol/runs/runs.ts';
import { AipError } from '../errors.ts';
import { loadSkill } from '../skills/folder.ts';
import type { Supply } from './read-cases.ts';

type Supplied = Partial<Record<Supply, JsonObject>>;

/** A review that the thresholds do not call for, such as a spot check, leaves only the answers that it settled on. */
function decided(procedure: Procedure, { step: name, result, attribution }: HistoryEntry): Supplied {
  const answers = result.answers as JsonObject;
  const step = procedure.has(name) ? procedure.step(name) : undefined;
  if (!attribution || attribution.resolver === 'manual' || step?.kind !== 'decision')
    return { answers, confidence: {} };
  const confidence = Object.fromEntries(
    Object.keys(answers).map((key) => [key, attribution.confidence?.[key] ?? null]),
  );
  const { proposed } = attribution;
  if (!proposed || doubts(step, proposed, attribution).length === 0) return { answers, confidence };
  const overrides = Object.entries(answers).filter(([question, answer]) => proposed[question] !== answer);
  return { answers: proposed, confidence, reviews: Object.fromEntries(overrides) };
}

function suppliedAt(procedure: Procedure, entry: HistoryEntry): Supplied {
  const { kind, result } = entry;
  if (kind === 'error' || completedBy({ kind }) === 'engine') return {};
  if (kind === 'decision') return decided(procedure, entry);
  const produced = behaviourFor({ kind }).produced(result);
  return completedBy({ kind }) === 'script' ? { scripts: produced } : { answers: produced };
}

function collectPart(part: Supply, supplied: readonly [string, Supplied][]): object | undefined {
  const visits = new Map<string, JsonObject[]>();
  for (const [step, { [part]: given }] of supplied) if (given) visits.set(step, [...(visits.get(step) ?? []), given]);
  const saysNothing = (given: JsonObject[]): boolean =>
    part === 'confidence' && given.every((each) => Object.keys(each).length === 0);
  const written = [...visits].filter(([, given]) => !saysNothing(given));
  if (written.length === 0) return undefined;
  return Object.fromEntries(written.map(([step, given]) => [step, given.length === 1 ? given[0] : given]));
}

/** Writes a finished run as a case, with its scripts' outputs as stand-ins, and gives the file. */
export function writeCase({ run_id, name, status, pause, history }: RunRecord, given?: string): string {
  if (pause.kind !== 'done')
    throw new AipError('conflict', `Run ${run_id} is ${status}. Only a run that is done can become a case.`);
  const dir = given ?? (existsSync(SKILL_MD) ? '.' : name);
  if (given === undefined && !existsSync(dir))
    throw new AipError('invalid_request', `Name the folder of ${name}: there is none here.`);
  const { procedure } = loadSkill(dir);
  if (procedure.meta.name !== name)
    throw new AipError('invalid_request', `Run ${run_id} is of ${name}, and ${dir} holds ${procedure.meta.name}.`);

  const steps = history.filter(({ kind }) => kind !== 'error');
  const supplied = steps.map((entry): [string, Supplied] => [entry.step, suppliedAt(procedure, entry)]);
  const written = {
    name: `As run ${run_id} went`,
    input: steps[0]?.input,
    answers: collectPart('answers', supplied),
    confidence: collectPart('confidence', supplied),
    reviews: collectPart('reviews', supplied),
    scripts: collectPart('scripts', supplied),
    expect: { path: steps.map(({ step }) => step), result: pause.state },
  };
  const file = path.join(dir, 'tests', `run-${run_id}.yaml`);
  if (existsSync(file)) throw new AipError('conflict', `${file} exists, and is left as it is.`);
  makeFolder(path.dirname(file));
  writeFileSync(file, stringify(written, { aliasDuplicateObjects: false, lineWidth: 120 }), { flag: 'wx' });
  return file;
}
