import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { isSkipped, isSkippedFolder, type SkillFile, sizeIssue } from '../../format/files.ts';
import { NAME_PATTERN, NAME_RULE } from '../../format/names.ts';
import { RUNTIME_BLOCK } from '../../format/runtime-block.ts';
import { validateSkill } from '../../format/validate.ts';
import { FORMAT_VERSION } from '../../format/version.ts';
import { quote } from '../../format/wording.ts';
import { sha256 } from '../../host/crypto.ts';
import { AipError, NotFound } from '../errors.ts';
import { invalidSkill } from './folder.ts';
import { writeNewSkill } from './write.ts';

const COVERAGE = 'source/COVERAGE.md';

const skillMd = (name: string): string => `---
name: "${name}"
description: Replace this with what the procedure does and when to use it, in the words that people search by.
metadata:
  aip-version: "${FORMAT_VERSION}"
---

${RUNTIME_BLOCK}

\`\`\`yaml
purpose: Replace this with the outcome that the procedure is for.

trigger_when:
  - Replace this with a situation that calls for it.

do_not_use_when: []

anti_patterns: []

steps:
  - name: work
    kind: client_task
    description: Replace this step with the procedure's own.
    inputs:
      - name: request
        type: string
    template: assets/work.md
    outputs:
      - name: result
        type: string
    inputs_to: end

  - name: end
    kind: end
    inputs:
      - name: result
        type: string
\`\`\`
`;

const inSource = (place: string): string => place.slice('source/'.length);

const coverage = (sources: readonly string[], hidden: readonly string[]): string =>
  [
    '# Coverage\n\nWhere each rule of the source went, and what was left out.\n',
    ...sources.map((source) => `## ${source}\n\n| Lines | Rule | Where it is now |\n|---|---|---|\n`),
    `## Left out\n\n| Lines | What | Why |\n|---|---|---|\n${hidden.map((name) => `| All | ${name} | Hidden, so not copied |\n`).join('')}`,
    '## Not in the source\n\n| What was assumed | Why |\n|---|---|\n',
  ].join('\n');

/**
 * Each file, or each folder with what it holds, goes under `source/` by its own name. That gets published, so what is
 * hidden in a folder, such as `.env`, stays behind.
 */
function readSources(places: readonly string[]): { sources: SkillFile[]; hidden: string[] } {
  const queue = places.map((from) => ({ from, to: `source/${path.basename(path.resolve(from))}` }));
  const files = new Map<string, SkillFile>();
  const hidden: string[] = [];
  let size = 0;
  for (const { from, to } of queue) {
    if (!existsSync(from)) throw new NotFound('not_found', `There is no file ${from} to take with --from.`);
    const stats = statSync(from);
    if (stats.isDirectory()) {
      for (const name of readdirSync(from).filter((entry) => !isSkippedFolder(entry) && !isSkipped(entry))) {
        if (name.startsWith('.')) hidden.push(`${to}/${name}`);
        else queue.push({ from: path.join(from, name), to: `${to}/${name}` });
      }
    } else if (stats.isFile() && !isSkipped(to)) {
      // Many file systems take no notice of case.
      const key = to.toLowerCase();
      if (files.has(key) || key === COVERAGE.toLowerCase())
        throw new AipError('conflict', `${from} would be a second ${to}. Give it another name.`);
      size += stats.size;
      const tooLarge = sizeIssue(files.size + 1, size);
      if (tooLarge) throw new AipError('limit_exceeded', tooLarge.message);
      files.set(key, { path: to, bytes: readFileSync(from), mode: stats.mode & 0o777 });
    }
  }
  return { sources: [...files.values()], hidden };
}

/** Writes `<out>/<name>`: the smallest procedure that runs, with its source material kept byte for byte. */
export function scaffold(name: string, from: readonly string[], out: string): string {
  if (!NAME_PATTERN.test(name)) throw new AipError('invalid_request', `The name ${quote(name)} must be ${NAME_RULE}.`);
  const { sources, hidden } = readSources(from);
  const texts = {
    'SKILL.md': skillMd(name),
    'assets/work.md': 'Handle this request, and give the outcome as `result`.\n\n{request}\n',
    [COVERAGE]: coverage(
      sources.map((file) => inSource(file.path)),
      hidden.map(inSource),
    ),
  };
  const files = [
    ...Object.entries(texts).map(([path, text]) => ({ path, bytes: Buffer.from(text), mode: 0o644 })),
    ...sources,
  ];
  const { procedure, issues } = validateSkill({ name, files }, sha256);
  if (!procedure) throw invalidSkill(name, issues);
  return writeNewSkill(out, name, files);
}
