import type { RunStatus } from '@/lib/engine/run.ts';
import { STATUSES } from '../runs/status.tsx';
import { links } from '../shell/links.ts';
import { Link } from '../ui/link.tsx';
import { toned } from '../ui/tone.ts';
import { axisTop, DAY_MS, type Day, everyDay } from './days.ts';
import { useScope } from './use-scope.ts';

const ORDER = Object.keys(STATUSES) as RunStatus[];
const DATE = new Intl.DateTimeFormat(undefined, { day: 'numeric', month: 'short', timeZone: 'UTC' });
const MOST_DATES = 6;

function Bar({ row, top }: { row: Day; top: number }) {
  const { name, revision } = useScope();
  const present = ORDER.filter((status) => row[status] > 0);
  const label = `${DATE.format(new Date(row.day))}: ${present.map((status) => `${row[status]} ${status}`).join(', ')}`;
  const [since, until] = [0, DAY_MS].map((later) => new Date(Date.parse(row.day) + later).toISOString());
  return (
    <Link
      href={links.history({ name, revision, since, until })}
      aria-label={label}
      title={label}
      className="flex h-full flex-col-reverse items-center gap-px rounded-t px-[14%] hover:bg-ink/5"
    >
      {present.map((status) => (
        <span
          key={status}
          style={{ ...toned(STATUSES[status].tone), height: `${(100 * row[status]) / top}%` }}
          className="min-h-px w-full max-w-9 bg-(--fill) last:rounded-t-sm"
        />
      ))}
    </Link>
  );
}

/** Runs by day, stacked by status. A bar leads to its day's runs. */
export function ActivityChart({ rows }: { rows: readonly Day[] }) {
  const days = everyDay(rows);
  const top = axisTop(Math.max(...days.map(({ runs }) => runs)));
  const datedEvery = Math.ceil(days.length / MOST_DATES);
  return (
    <div className="text-xs text-muted">
      <div className="flex gap-2 pt-2 pb-8">
        <div aria-hidden className="-my-2 flex flex-col justify-between text-right tabular-nums">
          {[top, top / 2, 0].map((tick) => (
            <span key={tick}>{tick.toLocaleString()}</span>
          ))}
        </div>
        <div className="relative flex h-40 min-w-0 flex-1 border-y">
          <span className="absolute inset-x-0 top-1/2 border-t" />
          {days.map((row, index) => (
            <div key={row.day} className="relative min-w-0 flex-1">
              {row.runs > 0 && <Bar row={row} top={top} />}
              {(days.length - 1 - index) % datedEvery === 0 && (
                <span className="absolute top-full left-1/2 mt-1.5 -translate-x-1/2 whitespace-nowrap">
                  {DATE.format(new Date(row.day))}
                </span>
              )}
            </div>
          ))}
        </div>
      </div>
      <p className="flex flex-wrap gap-x-4">
        {ORDER.map((status) => (
          <span key={status} style={toned(STATUSES[status].tone)} className="flex items-center gap-1.5">
            <span className="size-2 rounded-xs bg-(--fill)" /> {STATUSES[status].label}
          </span>
        ))}
      </p>
    </div>
  );
}
