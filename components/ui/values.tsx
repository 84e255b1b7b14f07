import clsx from 'clsx';
import type { Json, JsonObject } from '@/lib/format/values.ts';
import { CopyButton } from './copy.tsx';
import { ScrollBox } from './scroll-box.tsx';

/** A value may be 16 MiB, and laying that out would freeze the page. */
const LONGEST_SHOWN = 20_000;
const SHORT = 200;

const oneLine = (value: Json): string => JSON.stringify(value, null, 1).replace(/\n */g, ' ');

/** A list has a line for each item, so that its rows can be compared. */
export function displayText(value: Json): string {
  if (typeof value === 'string' && value) return value;
  if (Array.isArray(value) && value.length > 0) return `[${value.map(oneLine).join(',\n ')}]`;
  return JSON.stringify(value, null, 2);
}

function Value({ value, whole }: { value: Json; whole?: boolean }) {
  const text = displayText(value);
  const look = clsx('whitespace-pre-wrap wrap-anywhere', text !== value && 'font-mono text-xs/5 text-info');
  if (text.length < SHORT) return <div className={look}>{text}</div>;
  return (
    <>
      <ScrollBox className={clsx(look, !whole && 'max-h-60')}>{text.slice(0, LONGEST_SHOWN)}</ScrollBox>
      {text.length > LONGEST_SHOWN && (
        <p className="flex items-center text-xs text-muted">
          The first {LONGEST_SHOWN.toLocaleString()} of {text.length.toLocaleString()} characters
          <CopyButton text={text} what="all of it" />
        </p>
      )}
    </>
  );
}

/** With `whole`, nothing is left in a box that must be scrolled: many browsers give no sign that there is more. */
export function Values({ values, whole }: { values: JsonObject; whole?: boolean }) {
  const entries = Object.entries(values);
  if (entries.length === 0) return <p className="text-muted">Nothing</p>;
  return (
    <dl className="grid grid-cols-[fit-content(40%)_minmax(0,1fr)] gap-x-4 gap-y-1.5 rounded-md border bg-canvas px-3 py-2">
      {entries.map(([key, value]) => (
        <div key={key} className="contents">
          <dt className="font-mono text-xs/5 text-muted wrap-anywhere">{key}</dt>
          <dd>
            <Value value={value} whole={whole} />
          </dd>
        </div>
      ))}
    </dl>
  );
}
