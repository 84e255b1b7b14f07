import { useState } from 'react';
import { STATUSES } from '../runs/status.tsx';
import { Button } from '../ui/button.tsx';
import { Select } from '../ui/field.tsx';
import { SearchBox } from '../ui/search-box.tsx';
import type { UrlState } from '../ui/use-url-state.ts';
import { ProcedureFilters, TimeFilter } from './filters.tsx';

export const FILTERS = ['name', 'revision', 'status', 'actor', 'since', 'until'] as const;
export type Filters = UrlState<(typeof FILTERS)[number]>;

const HOUR_MS = 3_600_000;
const PERIODS = [
  ['', 'Any time'],
  ['1', 'Last hour'],
  ['24', 'Last day'],
  ['168', 'Last week'],
  ['custom', 'Between…'],
] as const;

export function HistoryFilters({ filters, onChange }: { filters: Filters; onChange(changes: Filters): void }) {
  const { name, revision, status = '', actor = '', since, until } = filters;
  const [asksForTimes, setAsksForTimes] = useState(false);
  const showsTimes = asksForTimes || Boolean(since ?? until);

  function choosePeriod(period: string): void {
    setAsksForTimes(period === 'custom');
    if (period !== 'custom')
      onChange({ since: period && new Date(Date.now() - Number(period) * HOUR_MS).toISOString(), until: undefined });
  }

  function clear(): void {
    setAsksForTimes(false);
    onChange(Object.fromEntries(FILTERS.map((filter) => [filter, undefined])));
  }

  return (
    <div className="flex flex-wrap gap-2">
      <ProcedureFilters name={name} revision={revision} onChange={onChange} />
      <Select
        label="Status"
        value={status}
        options={[['', 'Any status'], ...Object.entries(STATUSES).map(([value, { label }]) => [value, label] as const)]}
        onChange={(chosen) => onChange({ status: chosen })}
      />
      <SearchBox label="Started by" value={actor} onChange={(typed) => onChange({ actor: typed })} className="w-40" />
      <Select label="Time" value={showsTimes ? 'custom' : ''} options={PERIODS} onChange={choosePeriod} />
      {showsTimes && (
        <>
          <TimeFilter label="From" value={since} onChange={(instant) => onChange({ since: instant })} />
          <TimeFilter label="Until" value={until} onChange={(instant) => onChange({ until: instant })} />
        </>
      )}
      {Object.values(filters).some(Boolean) && (
        <Button variant="quiet" onClick={clear}>
          Clear filters
        </Button>
      )}
    </div>
  );
}
