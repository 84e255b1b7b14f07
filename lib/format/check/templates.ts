import { fileStem } from '../files.ts';
import { type Finding, type Issue, isError } from '../issues.ts';
import { positionAt, readText } from '../read/text.ts';
import type { Step, StepOf } from '../schema.ts';
import { entriesOfKind, keyTypes } from '../steps.ts';
import { type Placeholder, placeholdersIn } from '../template/template.ts';
import { didYouMean, quote, quoteAll } from '../wording.ts';
import type { FileBytes } from './uses.ts';

type Fault = Pick<Issue, 'kind' | 'message' | 'severity'>;

const MOST_ISSUES_PER_TEMPLATE = 50;

/**
 * These issues lie in the template's own file. A step with an error among `findings` is passed over,
 * since a slip in its inputs or assets would show again here.
 */
export function checkTemplates(steps: readonly Step[], files: FileBytes, findings: readonly Finding[]): Issue[] {
  const keys = keyTypes(steps);
  const faulty = new Set(findings.filter(isError).map(({ at }) => at[1]));
  const users = new Map<string, [index: number, faultOf: ReturnType<typeof judge>][]>();
  for (const [index, step] of entriesOfKind(steps, 'client_task')) {
    if (faulty.has(index)) continue;
    if (!users.has(step.template)) users.set(step.template, []);
    users.get(step.template)?.push([index, judge(step, keys)]);
  }

  return [...users].flatMap(([path, judges]) => {
    const text = readText(files.get(path) ?? new Uint8Array()) ?? '';
    const seen = new Set<string>();
    const issues: Issue[] = [];
    const counts = { error: 0, warning: 0 };
    for (const placeholder of placeholdersIn(text)) {
      if (seen.has(placeholder.written)) continue;
      seen.add(placeholder.written);
      for (const [index, faultOf] of judges) {
        const fault = faultOf(placeholder);
        if (!fault) continue;
        if (counts[fault.severity ?? 'error']++ < MOST_ISSUES_PER_TEMPLATE) {
          const location = `body:$.steps[${index}].template`;
          issues.push({ path, ...fault, ...positionAt(text, placeholder.offset), location });
        }
        break;
      }
    }
    return issues;
  });
}

function judge(step: StepOf<'client_task'>, keys: ReadonlyMap<string, unknown>) {
  const stems = step.assets.map(fileStem);
  const known = new Set(['assets', 'meta', ...step.inputs.map(({ name }) => name)]);

  return ({ written, path: [root, stem] }: Placeholder): Fault | undefined => {
    if (root === 'assets' && stem !== undefined && !stems.includes(stem)) {
      const has = stems.length > 0 ? `its assets are ${quoteAll(stems)}` : 'it lists no assets';
      const message = `${written} names no asset of step ${quote(step.name)}: ${has}.${didYouMean(stem, stems)}`;
      return { kind: 'unknown_asset_stem', message };
    }
    if (known.has(root) || !keys.has(root)) return undefined;
    const message = `${written} will stay as written, because ${quote(root)} is not among the inputs of step ${quote(step.name)}.`;
    return { kind: 'undeclared_placeholder', message, severity: 'warning' };
  };
}
