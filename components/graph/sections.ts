// dagre's time grows much faster than its graph, and a long chain overflows its stack. So a large procedure is cut into
// sections, which are laid out one by one.

interface Link {
  from: string;
  to: string;
}

/** A procedure of up to this many nodes is one section. */
const LARGEST_SECTION = 60;
const SMALLEST_SECTION = 4;

/** Every node before those that it leads to, but for loops. */
function flowOrder(names: readonly string[], exits: ReadonlyMap<string, Link[]>): string[] {
  const finished: string[] = [];
  const seen = new Set<string>();
  const stack = names.map((name) => ({ name, isLeaving: false })).reverse();
  for (let visit = stack.pop(); visit; visit = stack.pop()) {
    const { name, isLeaving } = visit;
    if (isLeaving) finished.push(name);
    if (seen.has(name)) continue;
    seen.add(name);
    stack.push({ name, isLeaving: true });
    for (const { to } of exits.get(name)?.toReversed() ?? []) stack.push({ name: to, isLeaving: false });
  }
  return finished.reverse();
}

export interface Place {
  /** The length of the longest way here that goes round no loop. */
  depth: number;
  /** The node before it on that way. */
  parent?: string;
}

/** In the order of the flow. */
export function placeNodes(names: readonly string[], links: readonly Link[]): Map<string, Place> {
  const exits = Map.groupBy(links, ({ from }) => from);
  const places = new Map<string, Place>();
  const deepest = new Map<string, Place>();
  for (const name of flowOrder(names, exits)) {
    const place = deepest.get(name) ?? { depth: 0 };
    places.set(name, place);
    for (const { to } of exits.get(name) ?? []) {
      if (place.depth >= (deepest.get(to)?.depth ?? 0)) deepest.set(to, { depth: place.depth + 1, parent: name });
    }
  }
  return places;
}

/** Each branch whole, and the short ones first, so that they stay beside the node that they leave. */
function readingOrder(places: ReadonlyMap<string, Place>): string[] {
  const sizes = new Map<string | undefined, number>();
  const subtreeSize = (name?: string): number => sizes.get(name) ?? 1;
  for (const [name, { parent }] of [...places].reverse()) sizes.set(parent, subtreeSize(parent) + subtreeSize(name));
  const children = Map.groupBy(places.keys(), (name) => places.get(name)?.parent);
  const order: string[] = [];
  const stack = children.get(undefined) ?? [];
  for (let name = stack.pop(); name !== undefined; name = stack.pop()) {
    order.push(name);
    stack.push(...(children.get(name) ?? []).sort((a, b) => subtreeSize(b) - subtreeSize(a)));
  }
  return order;
}

/** Cuts wherever a single line passes between two rows, and otherwise where the fewest do. */
export function splitIntoSections(
  names: string[],
  places: ReadonlyMap<string, Place>,
  lines: readonly Link[],
): string[][] {
  if (names.length <= LARGEST_SECTION) return [names];
  const order = readingOrder(places);
  const positions = new Map(order.map((name, position) => [name, position]));
  const changes = new Array<number>(order.length + 1).fill(0);
  for (const { from, to } of lines) {
    const ends = [positions.get(from), positions.get(to)] as [number, number];
    (changes[Math.min(...ends) + 1] as number)++;
    (changes[Math.max(...ends) + 1] as number)--;
  }
  let [passing, deepest] = [0, -1];
  const costOfCutAbove = changes.map((change, position) => {
    const depth = places.get(order[position] as string)?.depth ?? Number.POSITIVE_INFINITY;
    const splitsRow = depth <= deepest;
    passing += change;
    deepest = Math.max(deepest, depth);
    return passing + Number(splitsRow);
  });

  const sections: string[][] = [];
  for (let start = 0; start < order.length; ) {
    const earliest = Math.min(order.length, start + SMALLEST_SECTION);
    const costs = costOfCutAbove.slice(earliest, start + LARGEST_SECTION + 1);
    const narrow = costs.findIndex((cost) => cost <= 1);
    const end = earliest + (narrow >= 0 ? narrow : costs.lastIndexOf(Math.min(...costs)));
    sections.push(order.slice(start, end));
    start = end;
  }
  return sections;
}
