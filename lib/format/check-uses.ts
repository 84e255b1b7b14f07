import { pathFault, stemOf } from './files.ts';
import { type Finding, fileIssue, type Issue } from './issues.ts';
import type { Body, Step, StepOf } from './schema.ts';
import { keyTypes, resourcesOf } from './steps.ts';
import { placeholdersIn } from './template.ts';
import { positionAt, readText } from './text.ts';
import { didYouMean, quote, quoteAll } from './wording.ts';

export type FileBytes = ReadonlyMap<string, Uint8Array>;

export function checkRequires({ steps, requires }: Body): Finding[] {
  const first = steps.findIndex(({ kind }) => kind === 'execution');
  if (first < 0) return [];
  if (!requires) {
    const message =
      'A procedure with scripts must say what they need. Add, for example, "requires: {interpreter: {name: python}}".';
    return [{ kind: 'missing_requires', at: ['steps', first], location: ['requires'], message }];
  }
  const declared = new Set([requires.interpreter.name, ...requires.tools]);
  return steps.flatMap((step, index): Finding[] => {
    if (step.kind !== 'execution') return [];
    const launcher = step.command?.[0] ?? 'python';
    if (declared.has(launcher)) return [];
    const fix = step.command
      ? 'Make it the interpreter or one of the tools there.'
      : `Give the step a "command", such as [${requires.interpreter.name}, ${step.script.split('/').at(-1)}].`;
    return [
      {
        kind: 'undeclared_launcher',
        at: step.command ? ['steps', index, 'command', 0] : ['steps', index],
        message: `Step ${quote(step.name)} is launched with ${quote(launcher)}, which "requires" does not name. ${fix}`,
      },
    ];
  });
}

export function checkThresholds(step: Step, index: number): Finding[] {
  if (step.kind !== 'decision') return [];
  const questions = Object.keys(step.questions);
  return Object.keys(step.thresholds)
    .filter((name) => !Object.hasOwn(step.questions, name))
    .map((name) => ({
      kind: 'unknown_threshold_question',
      at: ['steps', index, 'thresholds', name],
      message: `Step ${quote(step.name)} has a threshold for ${quote(name)}, which it does not ask.${didYouMean(name, questions)}`,
    }));
}

export function checkResources(steps: readonly Step[], files: FileBytes): Finding[] {
  const checked = new Set<string>();
  return steps.flatMap((step, index) => [
    ...resourcesOf(step).flatMap(({ path, role, at }): Finding[] => {
      if (checked.has(path)) return [];
      checked.add(path);
      const place = { at: ['steps', index, ...at], location: ['steps', index] };
      const subject = `The ${role} ${quote(path)} of step ${quote(step.name)}`;
      const fault = pathFault(path);
      if (fault) return [{ kind: 'unsafe_path', ...place, message: `${subject} ${fault}.` }];
      const bytes = files.get(path);
      if (!bytes) {
        const message = `${subject} is not a file of the skill.${didYouMean(path, files.keys())}`;
        return [{ kind: 'missing_resource', ...place, message }];
      }
      const unreadable = (role === 'template' || role === 'asset') && readText(bytes) === undefined;
      return unreadable
        ? [{ kind: 'invalid_encoding', ...place, message: `${subject} is not UTF-8 text. Save it as UTF-8.` }]
        : [];
    }),
    ...('assets' in step ? hiddenAssets(step.assets, index) : []),
  ]);
}

function hiddenAssets(assets: readonly string[], index: number): Finding[] {
  const winners = new Map(assets.map((path) => [stemOf(path), path]));
  return assets.flatMap((path, order): Finding[] => {
    const winner = winners.get(stemOf(path)) ?? path;
    const message = `The step never sees ${quote(path)}: ${quote(winner)} is also called ${quote(stemOf(path))}.`;
    return winner === path
      ? []
      : [{ kind: 'duplicate_asset_stem', at: ['steps', index, 'assets', order], message, severity: 'warning' }];
  });
}

/** These issues lie in the template's own file. */
export function checkTemplates(steps: readonly Step[], files: FileBytes): Issue[] {
  const keys = keyTypes(steps);

  const check = (step: StepOf<'client_task'>, index: number): Issue[] => {
    const text = readText(files.get(step.template) ?? new Uint8Array()) ?? '';
    const stems = step.assets.map(stemOf);
    const inputs = new Set(step.inputs.map(({ name }) => name));
    const reported = new Set<string>();
    return placeholdersIn(text).flatMap(({ written, offset, path: [root, stem] }): Issue[] => {
      const issue = (kind: Issue['kind'], message: string): Issue => ({
        ...fileIssue(kind, message, step.template),
        ...positionAt(text, offset),
        location: `body:$.steps[${index}].template`,
      });
      if (reported.size === reported.add(written).size) return [];
      if (root === 'assets' && stem !== undefined && !stems.includes(stem)) {
        const has = stems.length > 0 ? `its assets are ${quoteAll(stems)}` : 'it lists no assets';
        return [
          issue(
            'unknown_asset_stem',
            `${written} names no asset of step ${quote(step.name)}: ${has}.${didYouMean(stem, stems)}`,
          ),
        ];
      }
      if (!keys.has(root) || inputs.has(root) || root === 'assets' || root === 'meta') return [];
      const message = `${written} will stay as written, because ${quote(root)} is not among the inputs of step ${quote(step.name)}.`;
      return [{ ...issue('undeclared_placeholder', message), severity: 'warning' }];
    });
  };
  return steps.flatMap((step, index) => (step.kind === 'client_task' ? check(step, index) : []));
}
