import type { ExportQuery } from './audit.ts';

export const exportFileName = ({ name, runs }: ExportQuery): string =>
  `audit-${runs?.length === 1 ? runs[0] : (name ?? 'runs')}.jsonl`;
