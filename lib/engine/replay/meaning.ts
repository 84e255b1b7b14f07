import type { Procedure } from '../../format/procedure.ts';
import type { ManifestEntry } from '../../format/revision.ts';
import type { Field, Step } from '../../format/schema.ts';
import { getOutputs, getResources } from '../../format/steps.ts';

/** A revision, with enough of its files to tell whether a step still means what it did. */
export interface Edition {
  procedure: Procedure;
  manifest: readonly ManifestEntry[];
  /** The files that `isCode` admits. */
  code: readonly { path: string; bytes: Uint8Array }[];
}

/** Everything that a step's result depends on. */
export interface Meaning {
  /** By the name that a person would give each. Thresholds are not among them. */
  parts: Record<string, unknown>;
  paths: string[];
}

export const describeFields = (fields: readonly Field[]): string[] =>
  fields.map(({ name, type }) => `${name}: ${type}`).sort();

/** For a step that declares its outputs and its files. */
export function declaredMeaning(step: Step): Meaning {
  const resources = getResources(step);
  return {
    parts: { 'its list of outputs': describeFields(getOutputs(step)), 'its list of files': resources },
    paths: resources.map(({ path }) => path),
  };
}
