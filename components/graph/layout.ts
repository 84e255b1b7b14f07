import { Graph, layout } from '@dagrejs/dagre';
import { isPill } from '../procedure/kinds.ts';
import type { StepView } from '../procedure/steps.ts';
import { placeNodes, splitIntoSections } from './sections.ts';

export type GraphStep = Pick<StepView, 'name' | 'kind' | 'exits'>;

export interface Point {
  x: number;
  y: number;
}

export interface Size {
  width: number;
  height: number;
}

/** Placed by its centre. */
export interface Box extends Point, Size {}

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

export interface Layout extends Size {
  boxes: Map<string, Box>;
  routes: Route[];
}

/** The node that stands for the run's input. No step can have this name. */
export const INPUT = '(input)';
export const LONGEST_LABEL = 160;

const INPUT_SIZE: Size = { width: 64, height: 24 };
const SECTION_GAP = 16;
const CHARACTER_WIDTH = 7;
const SELF_LOOP_REACH = 36;
/** A line past more rows than this cannot be followed by eye. */
const LONGEST_LINE = 16;

export const connectionId = ({ from, to }: { from: string; to: string }): string => `${from}>${to}`;

export function findConnections(steps: readonly GraphStep[]): Connection[] {
  const names = new Set(steps.map(({ name }) => name));
  const connections = steps.flatMap(({ name, exits }) =>
    [...new Set(exits.map(({ to }) => to))]
      .filter((to) => names.has(to))
      .map((to) => ({ from: name, to, when: exits.flatMap((exit) => (exit.to === to ? (exit.when ?? []) : [])) })),
  );
  return [...steps.slice(0, 1).map(({ name }) => ({ from: INPUT, to: name, when: [] })), ...connections];
}

function boxSize(step: GraphStep): Size {
  const width = Math.min(280, step.name.length * CHARACTER_WIDTH + 68);
  return isPill(step) ? { width, height: 36 } : { width: Math.max(184, width), height: 48 };
}

/** Where a line meets a box: on its top or bottom, leaning the way that the line goes, so that lines fan out. */
function findPort(box: Box, toward: Point): Point {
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

/** One section, in coordinates of its own. */
interface Drawing extends Size {
  head: string;
  boxes: Map<string, Box>;
  lines: Line[];
}

interface Line {
  connection: Connection;
  end: string;
  between: Point[];
  label?: Point;
}

const textWidth = (text: string): number => Math.min(LONGEST_LABEL, text.length * CHARACTER_WIDTH + 40);

/** A connection ends at a signpost unless it is near, and leads to one of `nodes`. */
function draw(nodes: [string, Size][], connections: Connection[], isNear: (way: Connection) => boolean): Drawing {
  const graph = new Graph().setGraph({ nodesep: 36, edgesep: 20, ranksep: 32 });
  for (const [name, size] of nodes) graph.setNode(name, { ...size });
  const ends = connections.map((connection) => {
    const { from, to, when } = connection;
    const end = isNear(connection) && graph.hasNode(to) ? to : connectionId(connection);
    if (end !== to) graph.setNode(end, { width: textWidth(to), height: 24 });
    const label = when.length > 0 ? { width: textWidth(when.join(', ')), height: 24, labelpos: 'c' } : {};
    if (from !== to) graph.setEdge(from, end, label);
    return { connection, end };
  });
  layout(graph);

  const { width = 0, height = 0 } = graph.graph();
  return {
    width,
    height,
    head: nodes[0]?.[0] as string,
    boxes: new Map(graph.nodes().map((name): [string, Box] => [name, graph.node(name)])),
    lines: ends.map(({ connection, end }) => {
      const { points = [], x, y } = graph.edge(connection.from, end) ?? {};
      return { connection, end, between: points.slice(1, -1), label: x === undefined ? undefined : { x, y } };
    }),
  };
}

const headBox = ({ boxes, head }: Drawing): Box => boxes.get(head) as Box;

/** Leads its lines on to the head of the section below, where they can get there without crossing a step. */
function drawAbove(below: Drawing, ...[nodes, ...rest]: Parameters<typeof draw>): Drawing {
  if ([...below.boxes.values()].every(({ y }) => y >= headBox(below).y)) {
    const joined = draw([...nodes, [below.head, { width: 1, height: 1 }]], ...rest);
    const foot = joined.boxes.get(below.head) as Box;
    joined.boxes.delete(below.head);
    if ([...joined.boxes.values()].every(({ y }) => y < foot.y)) return joined;
  }
  const apart = draw(nodes, ...rest);
  return { ...apart, height: apart.height + 3 * SECTION_GAP };
}

/** One under another, with their heads in line. */
function stack(drawings: readonly Drawing[]): Size & Pick<Drawing, 'boxes' | 'lines'> {
  const axis = Math.max(...drawings.map((drawing) => headBox(drawing).x));
  const whole = { width: 0, height: -SECTION_GAP, boxes: new Map<string, Box>(), lines: [] as Line[] };
  for (const drawing of drawings) {
    const [left, top] = [axis - headBox(drawing).x, whole.height + SECTION_GAP];
    const moved = <At extends Point>(at: At): At => ({ ...at, x: at.x + left, y: at.y + top });
    for (const [name, box] of drawing.boxes) whole.boxes.set(name, moved(box));
    for (const { between, label, ...line } of drawing.lines)
      whole.lines.push({ ...line, between: between.map(moved), label: label && moved(label) });
    whole.width = Math.max(whole.width, left + drawing.width);
    whole.height = top + drawing.height;
  }
  return whole;
}

/** Top to bottom, from the input to the end. */
export function layOut(steps: readonly GraphStep[]): Layout {
  const sizes = new Map([[INPUT, INPUT_SIZE], ...steps.map((step) => [step.name, boxSize(step)] as const)]);
  const names = [...sizes.keys()];
  const connections = findConnections(steps);
  const exits = Map.groupBy(connections, ({ from }) => from);
  const places = placeNodes(names, connections);
  const depthChange = ({ from, to }: Connection): number =>
    (places.get(to)?.depth ?? 0) - (places.get(from)?.depth ?? 0);
  const isNear = (connection: Connection): boolean => Math.abs(depthChange(connection)) <= LONGEST_LINE;

  const upwards: Drawing[] = [];
  for (const section of splitIntoSections(names, places, connections.filter(isNear)).reverse()) {
    const nodes = section.map((name): [string, Size] => [name, sizes.get(name) as Size]);
    const leaving = section.flatMap((name) => exits.get(name) ?? []);
    upwards.push(
      upwards.length > 0 ? drawAbove(upwards.at(-1) as Drawing, nodes, leaving, isNear) : draw(nodes, leaving, isNear),
    );
  }
  const { lines, ...whole } = stack(upwards.reverse());

  const routes = lines.map(({ connection, end, between, label }): Route => {
    const [source, target] = [whole.boxes.get(connection.from), whole.boxes.get(end)] as [Box, Box];
    if (source === target) return selfLoop(connection, source);
    return {
      ...connection,
      points: [findPort(source, between[0] ?? target), ...between, findPort(target, between.at(-1) ?? source)],
      label: label ?? between[between.length >> 1] ?? source,
      isLoop: end === connection.to ? target.y < source.y : depthChange(connection) < 0,
      end,
    };
  });
  return { ...whole, routes };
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
