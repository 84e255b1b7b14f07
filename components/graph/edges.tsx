import { type Edge, EdgeLabelRenderer, type EdgeProps } from '@xyflow/react';
import { Repeat } from 'lucide-react';
import type { ReactNode } from 'react';
import { type Tone, toneColor, toneFill } from '../ui/tone.ts';
import { type Box, curveThrough, LONGEST_LABEL, type Point, type Route } from './layout.ts';
import type { RouteMark } from './marks.ts';

export type RouteEdgeType = Edge<{ route: Route; mark?: RouteMark }, 'route'>;
export type DataEdgeType = Edge<{ from: Box; to: Box; keys: string[]; isLit: boolean }, 'data'>;

const ARROW = 6;

function Label({ at, tone = 'muted', children }: { at: Point; tone?: Tone; children: ReactNode }) {
  return (
    <EdgeLabelRenderer>
      <div
        style={{ left: at.x, top: at.y, color: toneColor(tone), maxWidth: LONGEST_LABEL }}
        className="absolute flex -translate-1/2 items-center gap-1 rounded border bg-surface px-1.5 font-mono text-[11px]/4.5 whitespace-nowrap"
      >
        {children}
      </div>
    </EdgeLabelRenderer>
  );
}

export function RouteEdge({ data }: EdgeProps<RouteEdgeType>) {
  if (!data) return null;
  const { route, mark = {} } = data;
  const tip = route.points.at(-1) as Point;
  const base = { x: tip.x, y: tip.y + (route.isLoop && route.end === route.to ? ARROW : -ARROW) };
  const width = mark.width ?? (mark.tone ? 2 : 1.25);
  const wing = 3 + width / 2;
  return (
    <>
      <g style={{ color: mark.tone ? toneFill(mark.tone) : 'var(--color-edge)' }} opacity={mark.faded ? 0.8 : 1}>
        <path
          d={curveThrough(route.points.with(-1, base))}
          fill="none"
          stroke="currentColor"
          strokeWidth={width}
          strokeDasharray={mark.faded ? '4 4' : undefined}
        />
        <path d={`M${tip.x} ${tip.y}L${base.x - wing} ${base.y}h${2 * wing}z`} fill="currentColor" />
      </g>
      {(route.when.length > 0 || mark.note) && (
        <Label at={route.label} tone={mark.tone}>
          {route.isLoop && <Repeat role="img" aria-label="Loop" className="size-3" />}
          {route.when.length > 0 && <span className="truncate">{route.when.join(', ')}</span>}
          {mark.note && <b>{mark.note}</b>}
        </Label>
      )}
    </>
  );
}

/** An arc down one side, clear of the control flow. Its keys show once it is lit. */
export function DataEdge({ data }: EdgeProps<DataEdgeType>) {
  if (!data) return null;
  const side = data.to.x < data.from.x - data.from.width / 4 ? -1 : 1;
  const [start, end] = [data.from, data.to].map(({ x, y, width }) => ({ x: x + (side * width) / 2, y })) as [
    Point,
    Point,
  ];
  const far = side * (Math.max(side * start.x, side * end.x) + 0.45 * Math.min(600, Math.abs(end.y - start.y)) + 16);
  const middle = { x: (start.x + end.x + 6 * far) / 8, y: (start.y + end.y) / 2 };
  return (
    <>
      <g className="text-accent" opacity={data.isLit ? 1 : 0.2}>
        <path
          d={`M${start.x} ${start.y}C${far} ${start.y} ${far} ${end.y} ${end.x + side * ARROW} ${end.y}`}
          fill="none"
          stroke="currentColor"
          strokeWidth={1.25}
        />
        <path d={`M${end.x} ${end.y}l${side * ARROW} -3.5v7z`} fill="currentColor" />
      </g>
      {data.isLit && (
        <Label at={middle} tone="accent">
          <span className="truncate">{data.keys.join(', ')}</span>
        </Label>
      )}
    </>
  );
}
