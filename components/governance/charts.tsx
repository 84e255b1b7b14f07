import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { QueryName, RowOf } from '@/lib/protocol/governance/governance.ts';
import { rowsQuery } from '../api/governance.ts';
import { Loaded } from '../ui/loaded.tsx';
import { ActivityChart } from './activity-chart.tsx';
import { RateChart } from './rate-chart.tsx';
import { useScope } from './use-scope.ts';

function chart<Name extends QueryName>(query: Name, draw: (rows: RowOf<Name>[]) => ReactNode): [Name, () => ReactNode] {
  function Chart() {
    return (
      <Loaded query={useQuery(rowsQuery(query, useScope()))}>
        {(rows) =>
          rows.length > 0 ? (
            draw(rows as RowOf<Name>[])
          ) : (
            <p className="py-6 text-center text-muted">None in these runs</p>
          )
        }
      </Loaded>
    );
  }
  return [query, Chart];
}

/** A query that has a chart shows it on the overview, and above its own table. */
export const CHARTS: Record<string, () => ReactNode> = Object.fromEntries([
  chart('activity', (rows) => <ActivityChart rows={rows} />),
  chart('overridden-decisions', (rows) => (
    <RateChart
      tone="violet"
      rates={rows.map((row) => ({ ...row, part: row.question, hits: row.overridden, total: row.decided }))}
    />
  )),
  chart('manual-decisions', (rows) => (
    <RateChart tone="info" rates={rows.map((row) => ({ ...row, hits: row.manual, total: row.decided }))} />
  )),
  chart('failing-scripts', (rows) => (
    <RateChart tone="bad" rates={rows.map((row) => ({ ...row, hits: row.failed, total: row.ran }))} />
  )),
]);
