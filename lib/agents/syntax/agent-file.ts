import { own } from '../../format/values.ts';
import { LineError } from '../errors.ts';
import { infoOf, type MarkdownLine, scanFences } from './fences.ts';

export type LuaStage = 'Before All' | 'Data' | 'Output' | 'After All';
type CodeStage = LuaStage | 'Options';
export type Role = 'system' | 'user' | 'assistant';

export interface PromptPart {
  role: Role;
  /** The heading's line. The template starts on the next. */
  line: number;
  template: string;
  /** What the heading has in backticks. */
  options?: string;
}

export interface AgentFile {
  /** Blank lines keep each line of code at its number in the file, so that errors name the right one. */
  code: Partial<Record<CodeStage, string>>;
  parts: PromptPart[];
}

const CODE_STAGES: Record<string, CodeStage> = {
  options: 'Options',
  'before all': 'Before All',
  data: 'Data',
  output: 'Output',
  'after all': 'After All',
};
const ROLES: Record<string, Role> = {
  system: 'system',
  instruction: 'user',
  user: 'user',
  inst: 'user',
  assistant: 'assistant',
  model: 'assistant',
  'mind trick': 'assistant',
  'jedi trick': 'assistant',
};

function readHeading(text: string): { stage?: CodeStage; role?: Role; options?: string } | undefined {
  if (!/^#(?!#)/.test(text)) return undefined;
  const [title = '', options] = text.slice(1).toLowerCase().split('`');
  const name = title.trim().replace(/\s+/g, ' ');
  return { stage: options === undefined ? own(CODE_STAGES, name) : undefined, role: own(ROLES, name), options };
}

/** A fence that is left open would hide the stages after it, and the agent would run without them. */
function checkLastFence(lines: readonly MarkdownLine[]): void {
  if (lines.at(-1)?.role !== 'inside' && lines.at(-1)?.role !== 'opens') return;
  const opening = lines.findLast(({ role }) => role === 'opens');
  const hidden = lines.find(({ role, text }) => role === 'inside' && readHeading(text)?.stage);
  if (!opening || !hidden) return;
  const culprit = lines.findLast(({ role, number }) => role === 'opens' && number < hidden.number);
  throw new LineError(`This code fence is never closed, so it hides "${hidden.text.trim()}".`, culprit?.number);
}

const langOf = (stage: CodeStage): string => (stage === 'Options' ? 'toml' : 'lua');

/** A fence that was surely meant as a stage's code: it has no language, is indented, or is made of tildes. */
const isNearMiss = ({ text, role }: MarkdownLine, stage: CodeStage): boolean =>
  role === 'opens'
    ? infoOf(text) === ''
    : role === 'text' && /^\s*(?:`{3,}|~{3,})\s*(\w+)/.exec(text)?.[1]?.toLowerCase() === langOf(stage);

/** `source` has LF line ends. */
export function parseAgentFile(source: string): AgentFile {
  const lines = scanFences(source.endsWith('\n') ? source : `${source}\n`);
  checkLastFence(lines);
  const parts: PromptPart[] = [];
  const codeLines = new Map<CodeStage, string[]>();
  let part: PromptPart | undefined;
  let awaited: CodeStage | undefined;
  let capturing: string[] | undefined;
  const nearMisses = new Map<CodeStage, number>();

  for (const line of lines) {
    const { text, number, role } = line;
    if (awaited && isNearMiss(line, awaited) && !nearMisses.has(awaited)) nearMisses.set(awaited, number);
    const heading = role === 'text' ? readHeading(text) : undefined;
    if (heading && (heading.stage || heading.role || !part)) {
      awaited = heading.stage;
      part = heading.role && { role: heading.role, line: number, template: '', options: heading.options };
      if (part) parts.push(part);
    } else if (part) {
      part.template += text;
    } else if (awaited && role === 'opens') {
      if (/^\w*/.exec(infoOf(text))?.[0].toLowerCase() !== langOf(awaited)) continue;
      capturing = codeLines.get(awaited) ?? [];
      codeLines.set(awaited, capturing);
      awaited = undefined;
    } else if (capturing && role === 'inside') {
      capturing[number - 1] = text.slice(0, -1);
    } else {
      capturing = undefined;
    }
  }
  for (const [stage, line] of nearMisses) {
    if (!codeLines.has(stage))
      throw new LineError(
        `"# ${stage}" has no code. Open it with \`\`\`${langOf(stage)} at the start of this line.`,
        line,
      );
  }
  return { parts, code: Object.fromEntries([...codeLines].map(([stage, code]) => [stage, code.join('\n')])) };
}
