import { useMemo } from 'react';
import { lookOf } from '../procedure/kinds.tsx';
import { fillOf } from '../ui/tone.ts';
import { type Box, connectionId, curveThrough, type GraphStep, layOut, type Point } from './layout.ts';

const [WIDTH, HEIGHT, MARGIN] = [360, 112, 18];
/** More would be dust, and slow to lay out. */
const MOST_STEPS = 24;

/** A procedure's shape, turned to run from left to right. */
export function Miniature({ steps }: { steps: readonly GraphStep[] }) {
  const shown = useMemo(() => steps.slice(0, MOST_STEPS), [steps]);
  const layout = useMemo(() => layOut(shown), [shown]);
  const along = Math.min(0.7, (WIDTH - 2 * MARGIN) / layout.height);
  const across = Math.min(0.2, (HEIGHT - MARGIN) / layout.width);
  const place = ({ x, y }: Point): Point => ({
    x: HEIGHT / 2 + (x - layout.width / 2) * across,
    y: WIDTH / 2 + (y - layout.height / 2) * along,
  });
  const centreOf = (name: string): Point => place(layout.boxes.get(name) as Box);
  const size = Math.max(7, Math.min(16, 44 * along));
  return (
    <svg
      role="img"
      aria-label={`Graph of ${steps.length} steps`}
      viewBox={`0 0 ${WIDTH} ${HEIGHT}`}
      className={steps.length > MOST_STEPS ? 'size-full mask-r-from-60%' : 'size-full'}
    >
      <g transform="matrix(0 1 1 0 0 0)">
        {layout.routes.map((route) => (
          <path
            key={connectionId(route)}
            d={curveThrough([centreOf(route.from), ...route.points.slice(1, -1).map(place), centreOf(route.end)])}
            strokeDasharray={route.isLoop ? '3 3' : undefined}
            className="fill-none stroke-edge"
          />
        ))}
        {shown.map((step) => {
          const { name, kind } = step;
          const { x, y } = centreOf(name);
          const side = kind === 'router' ? size * 0.65 : size;
          return (
            <rect
              key={name}
              {...{ x: -side / 2, y: -side / 2, width: side, height: side, rx: kind === 'end' ? side : side / 4 }}
              transform={`translate(${x} ${y}) rotate(${kind === 'router' ? 45 : 0})`}
              style={{
                stroke: fillOf(lookOf(step).tone),
                fill: `color-mix(in srgb, ${fillOf(lookOf(step).tone)} 22%, var(--color-surface))`,
              }}
            />
          );
        })}
      </g>
    </svg>
  );
}
