import clsx from 'clsx';
import type { ReactNode } from 'react';
import type { Calibration } from '@/lib/protocol/governance/calibration.ts';
import { confidenceNeeded } from '../pauses/odds.ts';
import { counted, percent } from '../ui/format.ts';

type Bin = Calibration['bins'][number];

const REVIEWERS = [
  { by: 'people', label: 'People', bar: 'bg-accent-fill' },
  { by: 'agents', label: 'Agents, which do not count', bar: 'border border-muted-fill bg-surface' },
] as const;
const HATCHED = 'bg-[repeating-linear-gradient(135deg,var(--color-line)_0_1.5px,transparent_1.5px_7px)]';
const TOPS = [0.1, 0.2, 0.5, 1];
/** The least share of the axis that has room for a label. */
const LABEL_ROOM = 0.35;

const overrideRate = ({ overridden, reviewed }: Bin['people']): number => overridden / (reviewed || 1);

function describe({ from, to, answers, ...bin }: Bin): string {
  const reviews = REVIEWERS.map(({ by }) =>
    bin[by].reviewed > 0 ? `${by} overrode ${bin[by].overridden} of ${bin[by].reviewed}` : `no review by ${by}`,
  );
  return `${percent(from)} to ${percent(to)} confident: ${counted(answers, 'answer')}, ${reviews.join(', ')}`;
}

/** The stretches of confidence that have answers, and no review by a person. */
function gapsIn(bins: readonly Bin[]): { from: number; to: number }[] {
  const gaps: { from: number; to: number }[] = [];
  let open: (typeof gaps)[number] | undefined;
  for (const { from, to, answers, people } of bins) {
    if (people.reviewed > 0) open = undefined;
    else if (answers > 0 && open) open.to = to;
    else if (answers > 0) {
      open = { from, to };
      gaps.push(open);
    }
  }
  return gaps;
}

function Column({ bin, top, most }: { bin: Bin; top: number; most: number }) {
  if (bin.answers === 0) return <div className="flex-1" />;
  return (
    <div role="img" aria-label={describe(bin)} title={describe(bin)} className="relative min-w-0 flex-1 hover:bg-ink/5">
      <div className="flex h-56 items-end justify-center gap-px px-[14%]">
        {REVIEWERS.filter(({ by }) => bin[by].reviewed > 0).map(({ by, bar }) => (
          <span
            key={by}
            style={{ height: percent(overrideRate(bin[by]) / top) }}
            className={clsx('min-h-[3px] max-w-6 flex-1 rounded-t-sm', bar)}
          />
        ))}
      </div>
      <div className="mt-4 flex h-14 items-end justify-center px-[14%]">
        <span
          style={{ height: percent(bin.answers / most) }}
          className="min-h-px max-w-6 flex-1 rounded-t-sm bg-muted-fill"
        />
      </div>
    </div>
  );
}

const Key = ({ swatch, children }: { swatch: string; children: ReactNode }) => (
  <span className="flex items-center gap-1.5">
    <span className={clsx('size-3 rounded-xs', swatch)} /> {children}
  </span>
);

/** The share of reviews that overrode the model at each confidence, over the number of answers there. */
export function CalibrationChart({ row }: { row: Calibration }) {
  const needed = Math.min(1, confidenceNeeded(row));
  // Most models are never less than half sure, and then half of the axis would stand empty.
  const floor = needed < 0.5 || row.bins.some(({ from, answers }) => from < 0.5 && answers > 0) ? 0 : 0.5;
  const bins = row.bins.filter(({ from }) => from >= floor);
  const start = bins[0]?.from ?? 0;
  const axisPosition = (confidence: number): number => (confidence - start) / (1 - start);
  const highest = Math.max(...bins.flatMap((bin) => REVIEWERS.map(({ by }) => overrideRate(bin[by]))));
  const top = TOPS.find((each) => each >= highest) ?? 1;
  const most = Math.max(1, ...bins.map(({ answers }) => answers));
  return (
    <figure className="min-w-0 space-y-2 text-xs text-muted">
      <figcaption className="caption">Overridden in review, by the model's confidence</figcaption>
      <div className="flex gap-2 pt-5 pr-4 pb-7">
        <div aria-hidden className="text-right tabular-nums">
          <div className="-my-2 flex h-60 flex-col justify-between">
            {[top, top / 2, 0].map((tick) => (
              <span key={tick}>{percent(tick)}</span>
            ))}
          </div>
          <p className="mt-11">Answers</p>
        </div>
        <div className="relative flex h-74 min-w-0 flex-1 border-b">
          {['top-0', 'top-28', 'top-56'].map((place) => (
            <span key={place} className={clsx('absolute inset-x-0 border-t', place)} />
          ))}
          {gapsIn(bins).map(({ from, to }) => (
            <span
              key={from}
              style={{ left: percent(axisPosition(from)), right: percent(1 - axisPosition(to)) }}
              className={clsx('absolute top-0 grid h-56 place-items-center', HATCHED)}
            >
              {axisPosition(to) - axisPosition(from) >= LABEL_ROOM && (
                <span className="card px-2 py-0.5">No evidence</span>
              )}
            </span>
          ))}
          {bins.map((bin) => (
            <Column key={bin.from} bin={bin} top={top} most={most} />
          ))}
          <span
            style={{ left: percent(axisPosition(needed)) }}
            className="pointer-events-none absolute -top-5 bottom-0 border-l border-dashed border-ink"
          >
            <span
              className={clsx(
                'absolute font-medium whitespace-nowrap text-ink',
                axisPosition(needed) > 0.5 ? 'right-1.5' : 'left-1.5',
              )}
            >
              Passes from {percent(needed)}
            </span>
          </span>
          {[0, 0.2, 0.4, 0.6, 0.8, 1].map((place) => (
            <span
              key={place}
              aria-hidden
              style={{ left: percent(place) }}
              className="absolute top-full mt-1.5 -translate-x-1/2 tabular-nums"
            >
              {percent(start + place * (1 - start))}
            </span>
          ))}
        </div>
      </div>
      <p className="flex flex-wrap gap-x-4 gap-y-1">
        {REVIEWERS.map(({ by, label, bar }) => (
          <Key key={by} swatch={bar}>
            {label}
          </Key>
        ))}
        <Key swatch={`border ${HATCHED}`}>No person has looked</Key>
      </p>
    </figure>
  );
}
