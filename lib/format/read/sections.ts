import { fileIssue, type Issue, SKILL_MD } from '../issues.ts';
import type { Sha256 } from '../revision.ts';
import { blockVersion, headingVersion, isLastBlockLine } from '../runtime-block.ts';
import { FORMAT_VERSION } from '../version.ts';
import { NO_BREAK_SPACE, NO_BREAK_SPACE_FIX } from './text.ts';

/** Some lines of SKILL.md, and the number of the first. */
export interface Section {
  text: string;
  firstLine: number;
}

export interface Body {
  /** The format of its runtime block. */
  version: string;
  blockLine: number;
  yaml: Section;
}

const issueAt = (kind: Issue['kind'], index: number, message: string): Issue =>
  fileIssue(kind, message, SKILL_MD, index + 1);

const isRule = (line: string): boolean => line.trimEnd() === '---';
const hasText = (line: string): boolean => line.trim() !== '';

function findFrom(lines: readonly string[], start: number, test: (line: string) => boolean): number {
  return lines.findIndex((line, index) => index >= start && test(line));
}

const section = (lines: readonly string[], start: number, end: number): Section => ({
  text: `${lines.slice(start, end).join('\n')}\n`,
  firstLine: start + 1,
});

export function findFrontmatter(lines: readonly string[]): { yaml: Section; bodyStart: number } | Issue {
  const open = lines.findIndex(hasText);
  if (!isRule(lines[open] ?? '')) {
    return issueAt('missing_frontmatter', 0, 'SKILL.md must open with YAML frontmatter between two "---" lines.');
  }
  const close = findFrom(lines, open + 1, isRule);
  if (close < 0)
    return issueAt('missing_frontmatter', open, 'The frontmatter is never closed. End it with a "---" line.');
  return { yaml: section(lines, open + 1, close), bodyStart: close + 1 };
}

export function findBody(lines: readonly string[], bodyStart: number, sha256: Sha256): Body | Issue {
  const first = findFrom(lines, bodyStart, hasText);
  if (first < 0) {
    return issueAt(
      'empty_body',
      bodyStart - 1,
      'Nothing follows the frontmatter. Add the runtime block and the procedure.',
    );
  }
  const last = findFrom(lines, first, isLastBlockLine);
  const version = blockVersion(lines.slice(first, last + 1), sha256);
  if (!version) {
    const odd = lines.findIndex(
      (line, index) => index >= first && index <= Math.max(first, last) && line.includes(NO_BREAK_SPACE),
    );
    return odd < 0
      ? unknownBlock(lines[first] ?? '', first)
      : issueAt('missing_runtime_block', odd, `${NO_BREAK_SPACE_FIX} \`aip runtime\` prints the block.`);
  }
  const yaml = findFence(lines, last + 1);
  return 'kind' in yaml ? yaml : { version, blockLine: first + 1, yaml };
}

function unknownBlock(heading: string, index: number): Issue {
  const claimed = headingVersion(heading);
  const fault = !claimed
    ? 'The body must open with the runtime block.'
    : claimed === FORMAT_VERSION
      ? 'The runtime block has been edited, and must stand word for word.'
      : `The runtime block is that of format ${claimed}, and this is format ${FORMAT_VERSION}.`;
  return issueAt('missing_runtime_block', index, `${fault} \`aip runtime\` prints it.`);
}

function findFence(lines: readonly string[], start: number): Section | Issue {
  const open = findFrom(lines, start, hasText);
  if (!/^```\s*ya?ml$/i.test(lines[open]?.trim() ?? '')) {
    const message = 'The runtime block must be followed directly by the procedure, in one ```yaml fence.';
    return issueAt('invalid_body_format', open < 0 ? start - 1 : open, message);
  }
  const close = findFrom(lines, open + 1, (line) => line.trimEnd() === '```');
  if (close < 0) return issueAt('invalid_body_format', open, 'The YAML fence is never closed. End it with a ``` line.');
  const surplus = findFrom(lines, close + 1, hasText);
  if (surplus >= 0) {
    const message = 'Nothing may follow the YAML fence. Move this text into the procedure, or into references/.';
    return issueAt('invalid_body_format', surplus, message);
  }
  return section(lines, open + 1, close);
}
