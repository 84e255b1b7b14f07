import { useMemo } from 'react';
import { STEP_KINDS, stepLook } from '../procedure/kinds.ts';
import { toneFill } from '../ui/tone.ts';
import { type Box, connectionId, curveThrough, type GraphStep, layOut, type Point } from './layout.ts';

const [WIDTH, HEIGHT, MARGIN] = [360, 112, 18];
/** More would be too small to see, and slow to lay out. */
const MOST_STEPS = 24;
const SHAPES = {
  box: { scale: 1, rounding: 0.25, rotation: 0 },
  diamond: { scale: 0.65, rounding: 0.25, rotation: 45 },
  circle: { scale: 1, rounding: 1, rotation: 0 },
};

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
  const boxCentre = (name: string): Point => place(layout.boxes.get(name) as Box);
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
            d={curveThrough([boxCentre(route.from), ...route.points.slice(1, -1).map(place), boxCentre(route.end)])}
            strokeDasharray={route.isLoop ? '3 3' : undefined}
            className="fill-none stroke-edge"
          />
        ))}
        {shown.map((step) => {
          const { scale, rounding, rotation } = SHAPES[STEP_KINDS[step.kind].shape];
          const { x, y } = boxCentre(step.name);
          const side = size * scale;
          return (
            <rect
              key={step.name}
              {...{ x: -side / 2, y: -side / 2, width: side, height: side, rx: side * rounding }}
              transform={`translate(${x} ${y}) rotate(${rotation})`}
              style={{
                stroke: toneFill(stepLook(step).tone),
                fill: `color-mix(in srgb, ${toneFill(stepLook(step).tone)} 22%, var(--color-surface))`,
              }}
            />
          );
        })}
      </g>
    </svg>
  );
}
