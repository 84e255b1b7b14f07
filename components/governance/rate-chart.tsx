import { links } from '../shell/links.ts';
import { percent } from '../ui/format.ts';
import { Link } from '../ui/link.tsx';
import { type Tone, toned } from '../ui/tone.ts';

export interface Rate {
  name: string;
  step: string;
  /** What within the step, if anything. */
  part?: string;
  hits: number;
  total: number;
  rate: number;
}

const MOST_BARS = 4;

/** The first few rates, each as a share of its own total. */
export function RateChart({ rates, tone }: { rates: readonly Rate[]; tone: Tone }) {
  return (
    <ul style={toned(tone)} className="space-y-3">
      {rates.slice(0, MOST_BARS).map(({ name, step, part, hits, total, rate }) => (
        <li key={[name, step, part, hits].join()} className="grid grid-cols-[minmax(0,1fr)_auto] gap-x-3">
          <Link href={links.procedure(name, { step })} className="truncate font-medium hover:underline">
            {[step, part].filter(Boolean).join(' · ')}
          </Link>
          <span className="text-right font-medium tabular-nums">{percent(rate)}</span>
          <span className="truncate text-xs text-muted">{name}</span>
          <span className="text-xs text-muted tabular-nums">
            {hits.toLocaleString()} of {total.toLocaleString()}
          </span>
          <span className="col-span-2 mt-1 h-1.5 rounded-full bg-hover">
            <span className="block h-full min-w-1 rounded-full bg-(--fill)" style={{ width: percent(rate) }} />
          </span>
        </li>
      ))}
    </ul>
  );
}
