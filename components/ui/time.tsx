import { useEffect, useState } from 'react';
import { ago } from './format.ts';

const EXACT = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'long' });

/** The time, renewed every `everyMs`; with null, it stands still. */
export function useNow(everyMs: number | null): number {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    if (everyMs === null) return;
    const timer = setInterval(() => setNow(Date.now()), everyMs);
    return () => clearInterval(timer);
  }, [everyMs]);
  return now;
}

export function Time({ at, exact }: { at: string; exact?: boolean }) {
  const now = useNow(exact ? null : 30_000);
  const date = new Date(at);
  return (
    <time dateTime={at} title={exact ? at : EXACT.format(date)} className="whitespace-nowrap tabular-nums">
      {exact ? EXACT.format(date) : ago(now - date.getTime())}
    </time>
  );
}
