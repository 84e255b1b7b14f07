import { approvalSteps, isForWorkers } from './controls.ts';
import { fileStem } from './files.ts';
import type { Frontmatter } from './read/frontmatter.ts';
import { readText } from './read/text.ts';
import type { Body, Step, StepOf } from './schema.ts';
import { canonicalBranch } from './steps/router.ts';
import { entriesOfKind, getResources, keyTypes } from './steps.ts';
import { parseTemplate, renderTemplate, type Template } from './template/template.ts';
import type { JsonObject } from './values.ts';

/**
 * What SKILL.md says, validated, as plain JSON. Stores keep this beside the files, so that a
 * published revision opens whatever a later validator would think of it.
 */
export interface Definition extends Body {
  frontmatter: Frontmatter;
}

export type WorkingStep = StepOf<'decision' | 'execution' | 'client_task'>;

export function define(frontmatter: Frontmatter, body: Body): Definition {
  const types = keyTypes(body.steps);
  const steps = [...body.steps];
  for (const [index, router] of entriesOfKind(steps, 'router')) {
    const type = types.get(router.branch_on);
    const branches = Object.entries(router.branches).map(([key, to]) => [canonicalBranch(key, type), to]);
    steps[index] = { ...router, branches: Object.fromEntries(branches) };
  }
  return { frontmatter, ...body, steps };
}

/** The files whose text the engine needs: templates and assets. */
export function textPaths({ steps }: Definition): string[] {
  const resources = steps.flatMap(getResources).filter(({ role }) => role === 'template' || role === 'asset');
  return [...new Set(resources.map(({ path }) => path))];
}

/** A valid skill, ready to run. */
export class Procedure {
  readonly definition: Definition;
  readonly meta: { name: string; description: string; version: string };
  readonly start: WorkingStep;
  readonly end: StepOf<'end'>;
  /** The names of the steps that only a second person may answer. */
  readonly approvals: ReadonlySet<string>;
  readonly forWorkers: boolean;
  readonly #steps: ReadonlyMap<string, Step>;
  readonly #texts = new Map<string, string>();
  readonly #templates = new Map<string, Template>();

  /** `files` must hold those that `textPaths` names. */
  constructor(definition: Definition, files: ReadonlyMap<string, Uint8Array>) {
    const { frontmatter, steps } = definition;
    this.definition = definition;
    this.meta = {
      name: frontmatter.name,
      description: frontmatter.description,
      version: frontmatter.metadata['aip-version'],
    };
    this.start = steps[0] as WorkingStep;
    this.end = entriesOfKind(steps, 'end')[0]?.[1] as StepOf<'end'>;
    this.approvals = new Set(approvalSteps(frontmatter.metadata));
    this.forWorkers = isForWorkers(frontmatter.metadata);
    this.#steps = new Map(steps.map((step) => [step.name, step]));
    for (const path of textPaths(definition)) {
      const bytes = files.get(path);
      const text = bytes && readText(bytes);
      if (text === undefined) throw new Error(`${frontmatter.name} lacks the text of ${path}`);
      this.#texts.set(path, text);
    }
  }

  has(name: string): boolean {
    return this.#steps.has(name);
  }

  step(name: string): Step {
    const step = this.#steps.get(name);
    if (!step) throw new Error(`${this.meta.name} has no step ${name}`);
    return step;
  }

  readAssets(step: StepOf<'execution' | 'client_task'>): Record<string, string> {
    return Object.fromEntries(step.assets.map((path) => [fileStem(path), this.#texts.get(path) ?? '']));
  }

  renderTask(step: StepOf<'client_task'>, inputs: JsonObject): { text: string; warnings: string[] } {
    const template = this.#templates.get(step.template) ?? parseTemplate(this.#texts.get(step.template) ?? '');
    this.#templates.set(step.template, template);
    return renderTemplate(template, { ...inputs, assets: this.readAssets(step), meta: this.meta });
  }
}
