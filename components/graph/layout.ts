import { Graph, graphlib, layout } from '@dagrejs/dagre';
import type { StepView } from '../procedure/steps.ts';

export type GraphStep = Pick<StepView, 'name' | 'kind' | 'exits'>;

export interface Point {
  x: number;
  y: number;
}

/** Placed by its centre. */
export interface Box extends Point {
  width: number;
  height: number;
}

/** All the ways from one step to another. */
export interface Connection {
  from: string;
  to: string;
  /** The branch values that lead along it. */
  when: string[];
}

export interface Route extends Connection {
  points: Point[];
  label: Point;
  /** It leads back, against the flow. */
  isLoop: boolean;
  /** The box that it ends at: its target's, or for a long way a signpost of its own, just below its source. */
  end: string;
}

export interface Layout {
  width: number;
  height: number;
  boxes: Map<string, Box>;
  routes: Route[];
}

/** The node that stands for the run's input. No step can have this name. */
export const INPUT = '(input)';
export const LONGEST_LABEL = 160;

const CHARACTER_WIDTH = 7;
const SELF_LOOP_REACH = 36;
/** A line past more rows than this cannot be followed by eye, and hundreds of them take minutes to lay out. */
const LONGEST_LINE = 16;

export const connectionId = ({ from, to }: { from: string; to: string }): string => `${from}>${to}`;

export function connectionsOf(steps: readonly GraphStep[]): Connection[] {
  const names = new Set(steps.map(({ name }) => name));
  const connections = steps.flatMap(({ name, exits }) =>
    [...new Set(exits.map(({ to }) => to))]
      .filter((to) => names.has(to))
      .map((to) => ({ from: name, to, when: exits.flatMap((exit) => (exit.to === to ? (exit.when ?? []) : [])) })),
  );
  return [...steps.slice(0, 1).map(({ name }) => ({ from: INPUT, to: name, when: [] })), ...connections];
}

function sizeOf({ name, kind }: GraphStep): { width: number; height: number } {
  const width = Math.min(280, name.length * CHARACTER_WIDTH + 68);
  return kind === 'router' || kind === 'end' ? { width, height: 36 } : { width: Math.max(184, width), height: 48 };
}

/** Where a line meets a box: on its top or bottom, leaning the way that the line goes, so that lines fan out. */
function portOf(box: Box, toward: Point): Point {
  const reach = box.width / 2 - 20;
  const lean = Math.max(-reach, Math.min(reach, (toward.x - box.x) / 3));
  return { x: box.x + lean, y: box.y + (Math.sign(toward.y - box.y) * box.height) / 2 };
}

function selfLoop(connection: Connection, box: Box): Route {
  const [x, top, bottom] = [box.x + box.width / 2, box.y - box.height / 2, box.y + box.height / 2];
  const label = { x: x + SELF_LOOP_REACH, y: box.y };
  return {
    ...connection,
    label,
    isLoop: true,
    end: connection.to,
    points: [{ x: x - 20, y: top }, label, { x: x - 20, y: bottom }],
  };
}

/** How far down each step lies: its longest way from the input that goes round no loop. */
function depthsOf(connections: readonly Connection[]): Map<string, number> {
  const graph = new Graph();
  for (const { from, to } of connections) graph.setEdge(from, to);
  const order = graphlib.alg.postorder(graph, graph.hasNode(INPUT) ? [INPUT] : []).reverse();
  const depths = new Map<string, number>();
  for (const name of order) {
    // In this order, a step that is not placed yet leads here only by a loop.
    const above = (graph.predecessors(name) ?? []).map((source) => depths.get(source) ?? -1);
    depths.set(name, Math.max(-1, ...above) + 1);
  }
  return depths;
}

/** Top to bottom, from the input to the end. */
export function layOut(steps: readonly GraphStep[]): Layout {
  const graph = new Graph().setGraph({ nodesep: 36, edgesep: 20, ranksep: 32 });
  graph.setNode(INPUT, { width: 64, height: 24 });
  for (const step of steps) graph.setNode(step.name, sizeOf(step));
  const connections = connectionsOf(steps);
  const depths = depthsOf(connections);
  const dropOf = ({ from, to }: Connection): number => (depths.get(to) ?? 0) - (depths.get(from) ?? 0);
  const endOf = (connection: Connection): string =>
    Math.abs(dropOf(connection)) > LONGEST_LINE ? connectionId(connection) : connection.to;
  for (const connection of connections.filter(({ from, to }) => from !== to)) {
    const { from, to, when } = connection;
    if (endOf(connection) !== to)
      graph.setNode(endOf(connection), {
        width: Math.min(LONGEST_LABEL, to.length * CHARACTER_WIDTH + 40),
        height: 24,
      });
    const width = Math.min(LONGEST_LABEL, when.join(', ').length * CHARACTER_WIDTH + 40);
    graph.setEdge(from, endOf(connection), when.length > 0 ? { width, height: 24, labelpos: 'c' } : {});
  }
  layout(graph);

  const boxes = new Map(graph.nodes().map((name): [string, Box] => [name, graph.node(name)]));
  const routes = connections.map((connection): Route => {
    const end = endOf(connection);
    const [source, target] = [boxes.get(connection.from), boxes.get(end)] as [Box, Box];
    if (source === target) return selfLoop(connection, source);
    const edge = graph.edge(connection.from, end);
    const between: Point[] = edge.points.slice(1, -1);
    return {
      ...connection,
      points: [portOf(source, between[0] ?? target), ...between, portOf(target, between.at(-1) ?? source)],
      label: edge.x === undefined ? (between[between.length >> 1] ?? source) : { x: edge.x, y: edge.y },
      isLoop: end === connection.to ? target.y < source.y : dropOf(connection) < 0,
      end,
    };
  });
  const { width = 0, height = 0 } = graph.graph();
  return { width, height, boxes, routes };
}

/** An SVG path that passes through every point heading straight up or down. */
export const curveThrough = (points: readonly Point[]): string =>
  points
    .map(({ x, y }, index) => {
      const before = points[index - 1];
      if (!before) return `M${x} ${y}`;
      const middle = (before.y + y) / 2;
      return `C${before.x} ${middle} ${x} ${middle} ${x} ${y}`;
    })
    .join('');
