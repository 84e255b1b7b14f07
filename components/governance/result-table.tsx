import { Popover } from 'radix-ui';
import { type ReactNode, useState } from 'react';
import { type Json, type JsonObject, own } from '@/lib/format/values.ts';
import { columnsOf, plainText } from '@/lib/protocol/csv.ts';
import { links } from '../shell/links.ts';
import { Button } from '../ui/button.tsx';
import { duration, percent, shortRevision } from '../ui/format.ts';
import { Link } from '../ui/link.tsx';
import { type Column, Table } from '../ui/table.tsx';
import { headingOf } from './names.ts';

const AT_A_TIME = 100;
const LONG_TEXT = 32;
const LINKED = ['name', 'step', 'router', 'from', 'to'];
const HEADINGS: Record<string, string> = {
  name: 'Procedure',
  run_id: 'Run',
  run_ids: 'Latest runs',
  wait_seconds: 'Mean wait',
};

const textAt = (row: JsonObject, key: string): string | undefined => {
  const value = own(row, key);
  return typeof value === 'string' ? value : undefined;
};

function RunLink({ id, row }: { id: string; row: JsonObject }) {
  const step = textAt(row, 'step') ?? textAt(row, 'router') ?? textAt(row, 'from');
  return (
    <Link className="link font-mono text-xs" href={links.run(id, { step })}>
      {id.slice(0, 8)}
    </Link>
  );
}

function RunLinks({ ids: [first, ...others], row }: { ids: string[]; row: JsonObject }) {
  return (
    <span className="flex items-center gap-1">
      {first && <RunLink id={first} row={row} />}
      {others.length > 0 && (
        <Popover.Root>
          <Popover.Trigger asChild>
            <Button variant="quiet" small aria-label={`${others.length} more runs`}>
              +{others.length}
            </Button>
          </Popover.Trigger>
          <Popover.Portal>
            <Popover.Content
              aria-label="More runs"
              align="end"
              className="card z-40 grid grid-cols-3 gap-x-4 gap-y-2 p-3 shadow-lg outline-none"
            >
              {others.map((id) => (
                <RunLink key={id} id={id} row={row} />
              ))}
            </Popover.Content>
          </Popover.Portal>
        </Popover.Root>
      )}
    </span>
  );
}

/** Columns are known by name, so that a stored query's rows lead to runs and steps as well. */
function cellOf(row: JsonObject, key: string, value: Json): ReactNode {
  const [name, revision] = [textAt(row, 'name'), textAt(row, 'revision')];
  if (value === null) return <span className="text-muted">–</span>;
  if (typeof value === 'number')
    return key === 'rate' ? percent(value) : key === 'wait_seconds' ? duration(value * 1_000) : value.toLocaleString();
  if (key === 'run_ids' && Array.isArray(value)) return <RunLinks ids={value.map(String)} row={row} />;
  const text = plainText(value);
  if (key === 'run_id') return <RunLink id={text} row={row} />;
  if (key === 'revision') return <code className="text-xs text-muted">{shortRevision(text)}</code>;
  if (name && LINKED.includes(key)) {
    return (
      <Link
        className="link whitespace-nowrap text-ink"
        href={links.procedure(name, { revision, step: key === 'name' ? undefined : text })}
      >
        {text}
      </Link>
    );
  }
  if (text.length < LONG_TEXT)
    return <span className="whitespace-nowrap">{key === 'script' ? text.replace('scripts/', '') : text}</span>;
  return (
    <span title={text} className="line-clamp-3 min-w-28 text-xs wrap-anywhere">
      {text}
    </span>
  );
}

export function ResultTable({ label, rows }: { label: string; rows: readonly JsonObject[] }) {
  const [most, setMost] = useState(AT_A_TIME);
  const keys = columnsOf(rows);
  // The way to the runs comes before long texts, which may push what follows them out of view.
  const isLong = (key: string): boolean => rows.some((row) => (textAt(row, key)?.length ?? 0) >= LONG_TEXT);
  const columns = keys
    .toSorted((a, b) => Number(isLong(a) && !LINKED.includes(a)) - Number(isLong(b) && !LINKED.includes(b)))
    .filter((key) => key !== 'run_ids' || !keys.includes('run_id'))
    .map(
      (key): Column<JsonObject> => ({
        title: own(HEADINGS, key) ?? headingOf(key),
        right: rows.some((row) => typeof own(row, key) === 'number'),
        cell: (row) => cellOf(row, key, own(row, key) ?? null),
      }),
    );
  return (
    <>
      <Table label={label} columns={columns} rows={rows.slice(0, most)} keyOf={(_, index) => index} />
      {rows.length > most && (
        <Button onClick={() => setMost(most + AT_A_TIME)}>Show more of {rows.length.toLocaleString()}</Button>
      )}
    </>
  );
}
