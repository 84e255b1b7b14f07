import clsx from 'clsx';
import type { ReactNode } from 'react';
import type { Calibration } from '@/lib/protocol/calibration.ts';
import { confidenceNeeded } from '../pauses/odds.ts';
import { counted, percent } from '../ui/format.ts';

type Bin = Calibration['bins'][number];

const REVIEWERS = [
  { by: 'people', label: 'Reviews by people', bar: 'bg-accent-fill' },
  { by: 'agents', label: 'Settled by agents: no evidence', bar: 'border border-muted-fill bg-surface' },
] as const;
const HATCHED = 'bg-[repeating-linear-gradient(135deg,var(--color-line)_0_1.5px,transparent_1.5px_6px)]';
const TOPS = [0.1, 0.2, 0.5, 1];

const rateOf = ({ overridden, reviewed }: Bin['people']): number => overridden / (reviewed || 1);

function describe({ from, to, answers, ...bin }: Bin): string {
  const reviews = REVIEWERS.map(({ by }) =>
    bin[by].reviewed > 0 ? `${by} overrode ${bin[by].overridden} of ${bin[by].reviewed}` : `no review by ${by}`,
  );
  return `${percent(from)} to ${percent(to)} confident: ${counted(answers, 'answer')}, ${reviews.join(', ')}`;
}

function Column({ bin, top, most }: { bin: Bin; top: number; most: number }) {
  if (bin.answers === 0) return <div className="flex-1" />;
  return (
    <div role="img" aria-label={describe(bin)} title={describe(bin)} className="relative min-w-0 flex-1 hover:bg-ink/5">
      <div className={clsx('flex h-36 items-end justify-center gap-px px-[14%]', bin.people.reviewed === 0 && HATCHED)}>
        {REVIEWERS.filter(({ by }) => bin[by].reviewed > 0).map(({ by, bar }) => (
          <span
            key={by}
            style={{ height: percent(rateOf(bin[by]) / top) }}
            className={clsx('min-h-[3px] max-w-6 flex-1 rounded-t-sm', bar)}
          />
        ))}
      </div>
      <div className="mt-3 flex h-10 items-end justify-center px-[14%]">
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
    <span className={clsx('size-2.5 rounded-xs', swatch)} /> {children}
  </span>
);

/** The share of reviews that overrode the model at each confidence, over the number of answers there. */
export function CalibrationChart({ row }: { row: Calibration }) {
  const { bins, type, threshold } = row;
  const highest = Math.max(...bins.flatMap((bin) => REVIEWERS.map(({ by }) => rateOf(bin[by]))));
  const top = TOPS.find((each) => each >= highest) ?? 1;
  const most = Math.max(1, ...bins.map(({ answers }) => answers));
  const floor = bins[0]?.from ?? 0;
  const needed = Math.min(1, confidenceNeeded({ type, threshold }));
  const placeOf = (confidence: number): number => (confidence - floor) / (1 - floor);
  return (
    <figure className="min-w-0 space-y-2 text-xs text-muted">
      <figcaption className="caption">Overridden in review, by the model's confidence</figcaption>
      <div className="flex gap-2 pt-5 pr-4 pb-7">
        <div aria-hidden className="text-right tabular-nums">
          <div className="-my-2 flex h-40 flex-col justify-between">
            {[top, top / 2, 0].map((tick) => (
              <span key={tick}>{percent(tick)}</span>
            ))}
          </div>
          <p className="mt-9">Answers</p>
        </div>
        <div className="relative flex h-49 min-w-0 flex-1 border-b">
          {['top-0', 'top-18', 'top-36'].map((place) => (
            <span key={place} className={clsx('absolute inset-x-0 border-t', place)} />
          ))}
          {bins.map((bin) => (
            <Column key={bin.from} bin={bin} top={top} most={most} />
          ))}
          <span
            style={{ left: percent(placeOf(needed)) }}
            className="pointer-events-none absolute -top-5 bottom-0 border-l border-dashed border-ink"
          >
            <span
              className={clsx(
                'absolute font-medium whitespace-nowrap text-ink',
                placeOf(needed) > 0.5 ? 'right-1.5' : 'left-1.5',
              )}
            >
              Review under {percent(needed)}
            </span>
          </span>
          {[0, 0.2, 0.4, 0.6, 0.8, 1].map((place) => (
            <span
              key={place}
              aria-hidden
              style={{ left: percent(place) }}
              className="absolute top-full mt-1.5 -translate-x-1/2 tabular-nums"
            >
              {percent(floor + place * (1 - floor))}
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
