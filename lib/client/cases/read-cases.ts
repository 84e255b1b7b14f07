import { parse } from 'yaml';
import * as z from 'zod';
import type { SkillFile } from '../../format/files.ts';
import { fileIssue, type Issue, type Path } from '../../format/issues.ts';
import type { Procedure } from '../../format/procedure.ts';
import { describeFaults, valueAt } from '../../format/read/schema-faults.ts';
import { readText } from '../../format/read/text.ts';
import { parseSection } from '../../format/read/yaml-section.ts';
import type { Field, StepKind } from '../../format/schema.ts';
import { getOutputs } from '../../format/steps.ts';
import { isObject, type Json, type JsonObject, readBoolean, readNumber } from '../../format/values.ts';
import { didYouMean, quote } from '../../format/wording.ts';

export const isCaseFile = (path: string): boolean => /^tests\/[^/]+\.ya?ml$/i.test(path);

const values = z.record(z.string(), z.unknown());
/** By step: one mapping, or a list with one for each visit. */
const byStep = z
  .record(z.string(), z.union([values, z.array(values)], 'must be a mapping, or a list of them'))
  .nullish();

const expectSchema = z.strictObject({
  path: z.array(z.string()).min(1).optional(),
  result: values.optional(),
  error: z.string().optional(),
});
const caseSchema = z.strictObject({
  name: z.string().optional(),
  input: values.nullish(),
  answers: byStep,
  confidence: byStep,
  reviews: byStep,
  scripts: byStep,
  expect: expectSchema.refine(
    (expected) => Object.keys(expected).length > 0,
    'needs a "path", a "result" or an "error"',
  ),
});

/** The kinds of step that each part of a case is for. */
export const SUPPLIES = {
  answers: ['decision', 'client_task'],
  confidence: ['decision'],
  reviews: ['decision'],
  scripts: ['execution'],
} satisfies Record<string, StepKind[]>;
export type Supply = keyof typeof SUPPLIES;

export interface Case extends Record<Supply, Map<string, JsonObject[]>> {
  file: string;
  name: string;
  input: JsonObject;
  expect: { path?: string[]; result?: JsonObject; error?: string };
}

/** A file read twice: as the text that was typed, and with YAML's own types. A key's declared type picks between them. */
class CaseFile {
  readonly faults: { at: Path; message: string }[] = [];
  readonly #procedure: Procedure;
  readonly #typed: unknown;
  readonly #parsed: unknown;

  constructor(procedure: Procedure, typed: unknown, parsed: unknown) {
    this.#procedure = procedure;
    this.#typed = typed;
    this.#parsed = parsed;
  }

  #values(at: Path, fields: readonly Pick<Field, 'name' | 'type'>[]): JsonObject {
    const entries = Object.entries(valueAt(this.#typed, at) ?? {}).map(([key, typed]) => {
      const type = fields.find(({ name }) => name === key)?.type;
      if (typeof typed !== 'string') return [key, valueAt(this.#parsed, [...at, key])];
      if (type === 'boolean') return [key, readBoolean(typed) ?? typed];
      return [key, type === 'integer' || type === 'float' ? (readNumber(typed) ?? typed) : typed];
    });
    return Object.fromEntries(entries as [string, Json][]);
  }

  #isStep(name: string, at: Path): boolean {
    const { steps } = this.#procedure.definition;
    if (this.#procedure.has(name)) return true;
    const hint = didYouMean(
      name,
      steps.map((step) => step.name),
    );
    this.faults.push({ at, message: `There is no step ${quote(name)}.${hint}` });
    return false;
  }

  #supply(at: Path, part: Supply): Map<string, JsonObject[]> {
    const visits = new Map<string, JsonObject[]>();
    for (const [name, given] of Object.entries(valueAt(this.#typed, [...at, part]) ?? {})) {
      const here = [...at, part, name];
      if (!this.#isStep(name, here)) continue;
      const step = this.#procedure.step(name);
      if (!SUPPLIES[part].some((kind) => kind === step.kind))
        this.faults.push({
          at: here,
          message: `"${part}" is for a ${SUPPLIES[part].join(' or ')}, and the kind of ${quote(name)} is ${step.kind}.`,
        });
      const fields = getOutputs(step).map(
        (field): Field => (part === 'confidence' ? { ...field, type: 'float' } : field),
      );
      const places = Array.isArray(given) ? given.map((_, visit) => [...here, visit]) : [here];
      visits.set(
        name,
        places.map((place) => this.#values(place, fields)),
      );
    }
    return visits;
  }

  read(file: string, at: Path): Case[] {
    const written = valueAt(this.#typed, at);
    const { data, error } = caseSchema.safeParse(written);
    if (error) {
      const keysAt = (path: Path): string[] => Object.keys((path.length > 0 ? expectSchema : caseSchema).shape);
      this.faults.push(
        ...describeFaults(error, written, keysAt).map(({ path, message }) => ({ at: [...at, ...path], message })),
      );
      return [];
    }
    const { start, end } = this.#procedure;
    for (const [index, name] of data.expect.path?.entries() ?? []) this.#isStep(name, [...at, 'expect', 'path', index]);
    return [
      {
        file,
        name: data.name ?? (at.length > 0 ? `case ${Number(at[0]) + 1}` : file.replace(/^tests\/|\.\w+$/g, '')),
        input: this.#values([...at, 'input'], start.inputs),
        answers: this.#supply(at, 'answers'),
        confidence: this.#supply(at, 'confidence'),
        reviews: this.#supply(at, 'reviews'),
        scripts: this.#supply(at, 'scripts'),
        expect: { ...data.expect, result: data.expect.result && this.#values([...at, 'expect', 'result'], end.inputs) },
      },
    ];
  }
}

/** A file holds one case, or a list of them. */
export function readCases(procedure: Procedure, { path, bytes }: SkillFile): { cases: Case[]; issues: Issue[] } {
  const refused = (...issues: Issue[]) => ({ cases: [], issues: issues.map((issue) => ({ ...issue, path })) });
  const text = readText(bytes);
  if (text === undefined) return refused(fileIssue('invalid_encoding', 'This is not UTF-8 text. Save it as UTF-8.'));
  const yaml = parseSection({ text, firstLine: 1 }, '$', 'invalid_body_yaml');
  if ('kind' in yaml) return refused(yaml);
  // A key that is given twice would drop an answer, or a check, unseen.
  if (yaml.warnings.length > 0) return refused(...yaml.warnings);
  if (!isObject(yaml.value) && !Array.isArray(yaml.value))
    return refused(
      fileIssue('schema_violation', 'This must be a case, with "input" and "expect", or a list of cases.'),
    );

  const file = new CaseFile(procedure, yaml.value, parse(text, { merge: true, maxAliasCount: -1, logLevel: 'error' }));
  const places = Array.isArray(yaml.value) ? yaml.value.map((_, index) => [index]) : [[]];
  const cases = places.flatMap((at) => file.read(path, at));
  if (file.faults.length === 0) return { cases, issues: [] };
  return refused(...file.faults.map((fault) => yaml.place({ kind: 'schema_violation', ...fault })));
}
