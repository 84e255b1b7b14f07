import { useQuery } from '@tanstack/react-query';
import type { RevisionInfo } from '@/lib/protocol/catalog/catalog.ts';
import { DEFAULT_WINDOW, rowsQuery } from '../api/governance.ts';
import type { Marks } from '../graph/marks.ts';
import { trafficMarks } from './traffic-marks.ts';

export function useTraffic(
  { name, revision }: RevisionInfo,
  enabled: boolean,
): { marks?: Marks; caption: string } | undefined {
  const { data: rows, error } = useQuery({ ...rowsQuery('traffic', { name, revision }), enabled });
  if (!enabled) return undefined;
  if (!rows) return { caption: error?.message ?? 'Counting…' };
  if (rows.length === 0) return { caption: 'This revision has no runs yet' };
  return {
    marks: trafficMarks(rows),
    caption: `Counts and mean waits, in up to ${DEFAULT_WINDOW.toLocaleString()} recent runs`,
  };
}
