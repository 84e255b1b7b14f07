import { fileStem, pathFault } from '../files.ts';
import type { Finding } from '../issues.ts';
import { inMib, LIMITS } from '../limits.ts';
import { readText } from '../read/text.ts';
import type { Body, Step } from '../schema.ts';
import { isAgentStep } from '../steps/execution.ts';
import { entriesOfKind, getReadKeys, getResources, keyTypes } from '../steps.ts';
import { hintsFrom, quote } from '../wording.ts';

export type FileBytes = ReadonlyMap<string, Uint8Array>;

export function checkRequires({ steps, requires }: Body): Finding[] {
  const scripts = entriesOfKind(steps, 'execution').filter(([, step]) => !isAgentStep(step));
  const [[first] = []] = scripts;
  if (first === undefined) return [];
  if (!requires) {
    const message =
      'A procedure with scripts must say what they need. Add, for example, "requires: {interpreter: {name: python}}".';
    return [{ kind: 'missing_requires', at: ['steps', first], location: ['requires'], message }];
  }
  const settled = new Set([requires.interpreter.name, ...requires.tools]);
  return scripts.flatMap(([index, step]): Finding[] => {
    const launcher = step.command?.[0] ?? 'python';
    if (settled.has(launcher)) return [];
    settled.add(launcher);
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

/** A command is run as it is given, in its script's folder. */
export function checkCommands({ steps, requires }: Body, files: FileBytes): Finding[] {
  return entriesOfKind(steps, 'execution').flatMap(([index, step]): Finding[] => {
    if (!step.command || !files.has(step.script)) return [];
    const { script, command } = step;
    const folder = script.slice(0, script.lastIndexOf('/') + 1);
    const warning = (order: number, message: string): Finding[] => [
      { kind: 'command_misses_script', at: ['steps', index, 'command', order], message, severity: 'warning' },
    ];
    if (command.length === 1 && command[0] === requires?.interpreter.name)
      return warning(0, `The script is not added to a command. Write [${command[0]}, ${script.slice(folder.length)}].`);
    return command.flatMap((argument, order) => {
      const path = argument.replace(/^\.\//, '');
      if (order === 0 || !path.includes('/') || !files.has(path) || files.has(folder + path)) return [];
      const fix = path.startsWith(folder) ? path.slice(folder.length) : folder.replace(/[^/]+/g, '..') + path;
      return warning(
        order,
        `The command runs in ${folder}, where there is no ${quote(argument)}. Write ${quote(fix)}.`,
      );
    });
  });
}

export function checkThresholds(steps: readonly Step[]): Finding[] {
  const produced = keyTypes(steps);
  const read = new Set(steps.flatMap(getReadKeys));
  // A misspelt question is reported where its answer is read.
  const reportedAtReader = (name: string): boolean => read.has(name) && !produced.has(name);

  return entriesOfKind(steps, 'decision').flatMap(([index, step]): Finding[] => {
    const hint = hintsFrom(Object.keys(step.questions));
    return Object.keys(step.thresholds)
      .filter((name) => !Object.hasOwn(step.questions, name) && !reportedAtReader(name))
      .map((name) => ({
        kind: 'unknown_threshold_question',
        at: ['steps', index, 'thresholds', name],
        message: `Step ${quote(step.name)} has a threshold for ${quote(name)}, which it does not ask.${hint(name)}`,
      }));
  });
}

export function checkResources(steps: readonly Step[], files: FileBytes): Finding[] {
  const checked = new Set<string>();
  const hint = hintsFrom(files.keys());
  return steps.flatMap((step, index) => [
    ...getResources(step).flatMap(({ path, role, at }): Finding[] => {
      const place = { at: ['steps', index, ...at], location: ['steps', index] };
      const subject = `The ${role} ${quote(path)} of step ${quote(step.name)}`;
      if (role === 'template' && (files.get(path)?.length ?? 0) > LIMITS.templateBytes) {
        const message = `${subject} is over the limit of ${inMib(LIMITS.templateBytes)}. Move long text into an asset.`;
        return [{ kind: 'limit_exceeded', ...place, message }];
      }
      if (checked.has(path)) return [];
      checked.add(path);
      const fault = pathFault(path);
      if (fault) return [{ kind: 'unsafe_path', ...place, message: `${subject} ${fault}.` }];
      const bytes = files.get(path);
      if (!bytes) {
        const message = `${subject} is not a file of the skill.${hint(path)}`;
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
  const winners = new Map(assets.map((path) => [fileStem(path), path]));
  return assets.flatMap((path, order): Finding[] => {
    const winner = winners.get(fileStem(path)) ?? path;
    const message = `The step never sees ${quote(path)}: ${quote(winner)} is also called ${quote(fileStem(path))}.`;
    return winner === path
      ? []
      : [{ kind: 'duplicate_asset_stem', at: ['steps', index, 'assets', order], message, severity: 'warning' }];
  });
}
