import type { Position } from './read/text.ts';

export const SKILL_MD = 'SKILL.md';

export const ISSUE_KINDS = [
  // The folder
  'file_not_found',
  'not_a_directory',
  'missing_skill_md',
  'missing_source_dir',
  'unsafe_path',
  'invalid_encoding',
  'limit_exceeded',
  // The layout of SKILL.md
  'missing_frontmatter',
  'invalid_frontmatter',
  'empty_body',
  'missing_runtime_block',
  'runtime_block_outdated',
  'invalid_body_format',
  // The frontmatter
  'missing_required_frontmatter',
  'invalid_name',
  'name_mismatch',
  'invalid_description',
  'invalid_compatibility',
  'invalid_allowed_tools',
  'invalid_license',
  'invalid_metadata',
  'missing_aip_version',
  'aip_version_mismatch',
  // The procedure's YAML
  'invalid_body_yaml',
  'invalid_body',
  'duplicate_key',
  'text_cut_by_comment',
  'schema_violation',
  // The graph
  'duplicate_step_name',
  'invalid_start_step',
  'missing_end_step',
  'multiple_end_steps',
  'unknown_step_reference',
  'unreachable_step',
  'no_path_to_end',
  'unknown_branch_value',
  'duplicate_branch_value',
  // The data
  'missing_outputs',
  'duplicate_output_name',
  'duplicate_producer',
  'type_mismatch',
  'unproduced_input',
  'duplicate_input_name',
  // What steps use
  'missing_requires',
  'undeclared_launcher',
  'command_misses_script',
  'unknown_threshold_question',
  'missing_resource',
  'unknown_asset_stem',
  'duplicate_asset_stem',
  'undeclared_placeholder',
] as const;
export type IssueKind = (typeof ISSUE_KINDS)[number];

export interface Issue extends Position {
  /** The file, relative to the skill's folder. */
  path: string;
  kind: IssueKind;
  message: string;
  location?: string;
  /** Absent for errors. */
  severity?: 'warning';
}

export type Path = readonly (string | number)[];

/** An issue in a YAML document, placed by its path there and not yet by line. */
export interface Finding {
  kind: IssueKind;
  message: string;
  at: Path;
  /** Where it differs from `at`, the path that `location` reports. */
  location?: Path;
  severity?: 'warning';
}

export const isError = (issue: { severity?: 'warning' }): boolean => issue.severity === undefined;

/** An issue with a file, or with the folder, as a whole. */
export const fileIssue = (kind: IssueKind, message: string, path = SKILL_MD, line = 1): Issue => ({
  path,
  kind,
  message,
  line,
  column: 1,
});

export const formatIssue = ({ path, line, column, message }: Issue): string => `${path}:${line}:${column}: ${message}`;
