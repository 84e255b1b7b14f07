import { checkControls } from './check/controls.ts';
import { checkData } from './check/data.ts';
import { checkBranches, checkGraph } from './check/graph.ts';
import { checkTemplates } from './check/templates.ts';
import { checkCommands, checkRequires, checkResources, checkThresholds, type FileBytes } from './check/uses.ts';
import { checkFiles, type SkillFolder } from './files.ts';
import { fileIssue, type Issue, isError, SKILL_MD } from './issues.ts';
import { inMib, LIMITS } from './limits.ts';
import { define, Procedure } from './procedure.ts';
import { readBody } from './read/body.ts';
import { checkFrontmatter, declaredVersion, type Frontmatter } from './read/frontmatter.ts';
import { findBody, findFrontmatter, type Section } from './read/sections.ts';
import { readText } from './read/text.ts';
import { parseSection } from './read/yaml-section.ts';
import type { Sha256 } from './revision.ts';
import type { Body } from './schema.ts';
import { isObject } from './values.ts';
import { FORMAT_VERSION } from './version.ts';

export interface Validation {
  issues: Issue[];
  /** Present when no issue is an error. */
  procedure?: Procedure;
}

const MOST_ISSUES = 1_000;

/** Earlier formats that we know, and whether their procedures still run. */
const OUTDATED = new Map([
  ['0.6a0', true],
  ['0.5a1', false],
]);

export function validateSkill(folder: SkillFolder, sha256: Sha256): Validation {
  const fileIssues = checkFiles(folder.files);
  if (fileIssues.length > 0) return { issues: fileIssues };
  const files = new Map(folder.files.map(({ path, bytes }) => [path, bytes]));
  const lines = readLines(files);
  if ('kind' in lines) return { issues: [lines] };

  const head = findFrontmatter(lines);
  if ('kind' in head) return { issues: [head] };
  const yaml = parseSection(head.yaml, '$', 'invalid_frontmatter');
  if ('kind' in yaml) return { issues: [yaml] };
  const frontmatter = yaml.value;
  if (!isObject(frontmatter)) {
    const message = 'The frontmatter must be a YAML mapping, with "name", "description" and "metadata".';
    return { issues: [fileIssue('invalid_frontmatter', message, SKILL_MD, head.yaml.firstLine)] };
  }

  // Another format's rules are not ours, so nothing more can usefully be said of its skills.
  const version = declaredVersion(frontmatter) || FORMAT_VERSION;
  const versionAt = yaml.place({
    kind: 'aip_version_mismatch',
    at: ['metadata', 'aip-version'],
    message: otherFormat(version),
  });
  if (version !== FORMAT_VERSION && !OUTDATED.has(version)) return { issues: [versionAt] };
  const sections = findBody(lines, head.bodyStart, sha256);
  const blockIsOld = 'version' in sections && OUTDATED.has(sections.version) && OUTDATED.get(version) !== false;
  const outdated = blockIsOld
    ? outdatedIssues(sections.version, sections.blockLine)
    : outdatedIssues(version, versionAt.line);
  if (outdated.some(isError)) return { issues: outdated };
  if ('kind' in sections) return { issues: [sections] };

  const { body, issues: bodyIssues } = checkBody(sections.yaml, files);
  const issues = [
    ...yaml.warnings,
    ...checkFrontmatter(frontmatter, folder.name).map(yaml.place),
    ...checkControls(frontmatter, body?.steps).map(yaml.place),
    ...outdated,
    ...checkSource(folder),
    ...bodyIssues,
  ];
  if (!body || issues.some(isError)) return { issues: capIssues(issues) };
  return { issues: capIssues(issues), procedure: new Procedure(define(frontmatter as Frontmatter, body), files) };
}

/** Errors come before warnings only where some must be left out. */
function capIssues(issues: Issue[]): Issue[] {
  if (issues.length <= MOST_ISSUES) return issues;
  return [...issues.filter(isError), ...issues.filter((issue) => !isError(issue))].slice(0, MOST_ISSUES);
}

function readLines(files: FileBytes): string[] | Issue {
  const bytes = files.get(SKILL_MD);
  if (!bytes) {
    const near = [...files.keys()].find((path) => /(^|\/)skill\.md(\.txt)?$/i.test(path));
    return fileIssue('missing_skill_md', `The folder has no SKILL.md.${near ? ` It does have ${near}.` : ''}`);
  }
  if (bytes.length > LIMITS.skillMdBytes)
    return fileIssue('limit_exceeded', `SKILL.md is over the limit of ${inMib(LIMITS.skillMdBytes)}.`);
  return readText(bytes)?.split('\n') ?? fileIssue('invalid_encoding', 'SKILL.md is not UTF-8 text. Save it as UTF-8.');
}

const otherFormat = (version: string): string =>
  `This skill is written in format ${version}, and this release reads format ${FORMAT_VERSION}.`;

function outdatedIssues(version: string, line: number): Issue[] {
  const stillRuns = OUTDATED.get(version);
  if (stillRuns === undefined) return [];
  const fix = `set aip-version to "${FORMAT_VERSION}", and replace the runtime block with what \`aip runtime\` prints.`;
  const message = stillRuns
    ? `This skill is written in format ${version}, which still runs. To bring it up to date, ${fix}`
    : `${otherFormat(version)} Declare each step's outputs, ${fix}`;
  return [
    { ...fileIssue('runtime_block_outdated', message, SKILL_MD, line), ...(stillRuns && { severity: 'warning' }) },
  ];
}

function checkSource({ files, directories = [] }: SkillFolder): Issue[] {
  if (directories.includes('source') || files.some(({ path }) => path.startsWith('source/'))) return [];
  const message = 'The skill needs a source/ folder, for the material that it was made from. It may be empty.';
  return [fileIssue('missing_source_dir', message, 'source')];
}

function checkBody(section: Section, files: FileBytes): { body?: Body; issues: Issue[] } {
  const yaml = parseSection(section, 'body:$', 'invalid_body_yaml');
  if ('kind' in yaml) return { issues: [yaml] };
  const body = readBody(yaml.value);
  if (Array.isArray(body)) return { issues: [...yaml.warnings, ...body.map(yaml.place)] };

  const { steps } = body;
  const graph = checkGraph(steps);
  const findings = [
    ...graph,
    ...checkBranches(steps),
    ...checkData(steps, graph.length === 0),
    ...checkRequires(body),
    ...checkCommands(body, files),
    ...checkThresholds(steps),
    ...checkResources(steps, files),
  ];
  return { body, issues: [...yaml.warnings, ...findings.map(yaml.place), ...checkTemplates(steps, files, findings)] };
}
