const MIB = 1024 * 1024;

export const LIMITS = {
  skillBytes: 64 * MIB,
  skillFiles: 5_000,
  steps: 2_000,
  /** SKILL.md and templates are parsed, which takes many times their size. */
  skillMdBytes: 4 * MIB,
  templateBytes: MIB,
  yamlTokens: 1_000_000,
  /** What a template's placeholders bring in. */
  taskCharacters: 64 * MIB,
  /** An input, an answer or a script's output. */
  valueBytes: 16 * MIB,
  jsonDepth: 100,
  logEntries: 10_000,
  logBytes: 256 * MIB,
  /** A history that is not streamed, such as a decision's. Half of the longest string that V8 can hold. */
  historyBytes: 256 * MIB,
  /** With an approval, or as the reason for a cancellation. */
  commentLength: 2_000,
  stderrBytes: 64 * 1024,
} as const;

export const inMib = (bytes: number): string => `${bytes / MIB} MiB`;
export const withCommas = (count: number): string => String(count).replace(/\B(?=(\d{3})+$)/g, ',');
