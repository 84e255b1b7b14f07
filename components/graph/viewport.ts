import type { Box, Size } from './layout.ts';

const MARGIN = 40;
/** Any smaller, and names cannot be read. */
const LEAST_READABLE_ZOOM = 0.6;
const READING_ZOOM = 0.85;

const zoomToFit = (graph: Size, pane: Size): number =>
  Math.min(1, (pane.width - MARGIN) / graph.width, (pane.height - MARGIN) / graph.height);

const fitsReadably = (graph: Size, pane: Size): boolean => zoomToFit(graph, pane) >= LEAST_READABLE_ZOOM;

/** Centres on `at`, but shows no more emptiness past the graph's ends than it must. */
function offset(at: number, length: number, room: number): number {
  if (length + MARGIN <= room) return (room - length) / 2;
  return Math.max(room - length - MARGIN, Math.min(MARGIN, room / 2 - at));
}

/** The whole graph where that can be read, and otherwise the part around `focus`. */
export function viewportFor(graph: Size, pane: Size, focus: Box): { x: number; y: number; zoom: number } {
  const zoom = fitsReadably(graph, pane) ? zoomToFit(graph, pane) : READING_ZOOM;
  return {
    x: offset(focus.x * zoom, graph.width * zoom, pane.width),
    y: offset(focus.y * zoom, graph.height * zoom, pane.height),
    zoom,
  };
}
