import type { RunSummary } from '@/lib/protocol/runs/runs.ts';
import { AwaitingBadge } from '../runs/status.tsx';
import { Time } from '../ui/time.tsx';

const keepInView = (element: HTMLElement | null): void => void element?.scrollIntoView({ block: 'nearest' });

interface Props {
  runs: readonly RunSummary[];
  selected?: string;
  onSelect(id: string): void;
}

export function InboxList({ runs, selected, onSelect }: Props) {
  return (
    <ul className="divide-y border-b">
      {runs.map(({ run_id, name, step, awaiting, started_by, started_at }) => (
        <li key={run_id} ref={run_id === selected ? keepInView : undefined}>
          <button
            type="button"
            aria-current={run_id === selected}
            onClick={() => onSelect(run_id)}
            className="grid w-full grid-cols-[minmax(0,1fr)_auto] gap-x-2 border-l-2 border-l-transparent py-2 pr-4 pl-3.5 text-left -outline-offset-2 hover:bg-hover aria-current:border-l-accent aria-current:bg-accent/6 md:pl-5.5"
          >
            <span className="truncate">
              <span className="font-medium">{step}</span>{' '}
              <code className="ml-1 text-xs text-muted">{run_id.slice(0, 8)}</code>
            </span>
            <span className="text-right">{awaiting && <AwaitingBadge awaiting={awaiting} />}</span>
            <span className="truncate text-xs/5 text-muted">
              {name} · {started_by.name}
            </span>
            <span className="text-right text-xs/5 text-muted">
              <Time at={started_at} />
            </span>
          </button>
        </li>
      ))}
    </ul>
  );
}
