import type { Finding, Path } from '../issues.ts';
import { LIMITS, withCommas } from '../limits.ts';
import { type Body, bodySchema, STEP_SCHEMAS } from '../schema.ts';
import { isObject, own } from '../values.ts';
import { dottedPath, quote } from '../wording.ts';
import { describeFaults, type Fault, valueAt } from './schema-faults.ts';

/** Gives the procedure's YAML its types and defaults, or says where it breaks the schema. */
export function readBody(value: unknown): Body | Finding[] {
  if (!isObject(value)) {
    const message = 'The procedure must be a YAML mapping, with "purpose", "trigger_when" and "steps".';
    return [{ kind: 'invalid_body', at: [], message }];
  }
  if (Array.isArray(value.steps) && value.steps.length > LIMITS.steps) {
    const message = `The procedure has ${withCommas(value.steps.length)} steps, over the limit of ${withCommas(LIMITS.steps)}.`;
    return [{ kind: 'limit_exceeded', at: ['steps'], message }];
  }
  const parsed = bodySchema.safeParse(value);
  if (parsed.success) return parsed.data;
  return withRenamesJoined(describeFaults(parsed.error, value, (path) => keysAt(value, path))).map(
    ({ path, message }) => {
      const step = path[0] === 'steps' ? valueAt(value, [...path.slice(0, 2), 'name']) : undefined;
      return {
        kind: 'schema_violation',
        at: path,
        location: tagged(value, path),
        message: typeof step === 'string' ? `In step ${quote(step)}: ${message}` : message,
      };
    },
  );
}

/** Where a mapping has one stray key and lacks one, as with `next` for `inputs_to`, that is one mistake. */
function withRenamesJoined(faults: readonly Fault[]): Fault[] {
  const byMapping = new Map<string, Fault[]>();
  for (const fault of faults.filter(({ stray, missing }) => stray || missing)) {
    const mapping = dottedPath(fault.path.slice(0, -1));
    if (!byMapping.has(mapping)) byMapping.set(mapping, []);
    byMapping.get(mapping)?.push(fault);
  }
  return faults.flatMap((fault) => {
    const [stray, absent, more] = byMapping.get(dottedPath(fault.path.slice(0, -1))) ?? [];
    if (more || !stray?.stray || !absent?.missing) return [fault];
    if (fault === absent) return [];
    const hint = `Did you mean ${quote(String(absent.path.at(-1)))}, which is missing?`;
    return [fault === stray ? { ...fault, message: `${fault.message} ${hint}` } : fault];
  });
}

function keysAt(body: unknown, path: Path): string[] {
  if (path.length === 0) return Object.keys(bodySchema.shape);
  if (path.length > 2 || path[0] !== 'steps') return [];
  return Object.keys(own(STEP_SCHEMAS, String(valueAt(body, [...path, 'kind'])))?.shape ?? {});
}

/** The format's locations name a step's kind and a question's type: `steps[0].decision.questions.q.noul`. */
function tagged(body: unknown, path: Path): Path {
  return path.flatMap((part, index) => {
    const tagKey =
      path[0] !== 'steps'
        ? undefined
        : index === 1
          ? 'kind'
          : index === 3 && path[2] === 'questions'
            ? 'type'
            : undefined;
    const next = path[index + 1];
    if (!tagKey || next === undefined || next === tagKey) return [part];
    return [part, String(valueAt(body, [...path.slice(0, index + 1), tagKey]))];
  });
}
