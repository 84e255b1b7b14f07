import { percent } from '../ui/format.ts';
import { toned } from '../ui/tone.ts';

interface Props {
  confidence: number | null | undefined;
  needed: number;
  /** The engine's verdict, which this does not work out again. */
  doubted: boolean;
}

/** A model's confidence as a bar, with a mark at the threshold. */
export function Confidence({ confidence, needed, doubted }: Props) {
  return (
    <div style={toned(doubted ? 'warn' : 'ok')} className="flex flex-wrap items-center gap-x-2.5 text-xs/5">
      <div className="relative h-1.5 w-28 rounded-full bg-line">
        <div className="h-full rounded-full bg-(--fill)" style={{ width: percent(confidence ?? 0) }} />
        <div
          className="absolute -top-1 h-3.5 w-0.5 rounded-full bg-ink"
          style={{ left: percent(Math.min(needed, 1)) }}
        />
      </div>
      <span className="font-medium text-(--tone)">
        {typeof confidence === 'number' ? `${percent(confidence)} confident` : 'No confidence given'}
      </span>
      <span className="text-muted">threshold {percent(needed)}</span>
    </div>
  );
}
