/** In the frontmatter's `metadata`: the steps that only a second person may answer. */
export const APPROVALS_KEY = 'aip-approvals';
/** In the frontmatter's `metadata`: `worker`, where only workers may report the results of scripts and models. */
export const EXECUTOR_KEY = 'aip-executor';

export type Metadata = Readonly<Record<string, unknown>>;

const wordsAt = (metadata: Metadata, key: string): string[] =>
  typeof metadata[key] === 'string' ? metadata[key].split(/[\s,;]+/).filter(Boolean) : [];

export const approvalSteps = (metadata: Metadata): string[] => wordsAt(metadata, APPROVALS_KEY);

export const isForWorkers = (metadata: Metadata): boolean =>
  wordsAt(metadata, EXECUTOR_KEY).join(' ').toLowerCase() === 'worker';
