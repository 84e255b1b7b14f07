import clsx from 'clsx';
import { Popover } from 'radix-ui';
import { type ReactNode, useState } from 'react';
import { isObject, type Json, type JsonObject, own } from '@/lib/format/values.ts';
import { columnsOf, plainText } from '@/lib/protocol/csv.ts';
import { links } from '../shell/links.ts';
import { Button } from '../ui/button.tsx';
import { counted, duration, percent, shortRevision } from '../ui/format.ts';
import { Link } from '../ui/link.tsx';
import { type Column, Table } from '../ui/table.tsx';
import { Time } from '../ui/time.tsx';
import { Values } from '../ui/values.tsx';
import { toHeading } from './names.ts';

const AT_A_TIME = 100;
const LONG_TEXT = 32;
const ISO_TIME = /^\d{4}-.+Z$/;
const LINKED = ['name', 'step', 'router', 'from', 'to'];
const HEADINGS: Record<string, string> = {
  name: 'Procedure',
  at: 'When',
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

function More({
  text,
  label,
  className,
  children,
}: {
  text: string;
  label: string;
  className: string;
  children: ReactNode;
}) {
  return (
    <Popover.Root>
      <Popover.Trigger asChild>
        <Button variant="quiet" small aria-label={label}>
          {text}
        </Button>
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Content
          aria-label={label}
          align="end"
          collisionPadding={8}
          className={clsx('card z-40 p-3 shadow-lg outline-none', className)}
        >
          {children}
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}

function Inputs({ values }: { values: JsonObject }) {
  const text = counted(Object.keys(values).length, 'value');
  return (
    <More
      text={text}
      label={`Show the ${text}`}
      className="max-h-(--radix-popover-content-available-height) w-xl max-w-[95vw] overflow-y-auto"
    >
      <Values values={values} whole />
    </More>
  );
}

function Answer({ values }: { values: JsonObject }) {
  return Object.entries(values).map(([key, value]) => (
    <p key={key} title={plainText(value)} className="line-clamp-2 min-w-40 text-xs wrap-anywhere">
      <span className="text-muted">{key}</span> {plainText(value) || '–'}
    </p>
  ));
}

function RunLinks({ ids: [first, ...others], row }: { ids: string[]; row: JsonObject }) {
  return (
    <span className="flex items-center gap-1">
      {first && <RunLink id={first} row={row} />}
      {others.length > 0 && (
        <More
          text={`+${others.length}`}
          label={`${others.length} more runs`}
          className="grid grid-cols-3 gap-x-4 gap-y-2"
        >
          {others.map((id) => (
            <RunLink key={id} id={id} row={row} />
          ))}
        </More>
      )}
    </span>
  );
}

/** Columns are known by name, so that a stored query's rows lead to runs and steps as well. */
function renderCell(row: JsonObject, key: string, value: Json): ReactNode {
  const [name, revision] = [textAt(row, 'name'), textAt(row, 'revision')];
  if (value === null) return <span className="text-muted">–</span>;
  if (typeof value === 'number')
    return key === 'rate' ? percent(value) : key === 'wait_seconds' ? duration(value * 1_000) : value.toLocaleString();
  if (key === 'run_ids' && Array.isArray(value)) return <RunLinks ids={value.map(String)} row={row} />;
  if (key === 'inputs' && isObject(value)) return <Inputs values={value} />;
  if (key === 'answer' && isObject(value)) return <Answer values={value} />;
  const text = plainText(value);
  if (key === 'at' && ISO_TIME.test(text) && Date.parse(text)) return <Time at={text} />;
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
  if (text.length < LONG_TEXT && key !== 'comment')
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
        title: own(HEADINGS, key) ?? toHeading(key),
        right: rows.some((row) => typeof own(row, key) === 'number'),
        cell: (row) => renderCell(row, key, own(row, key) ?? null),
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
