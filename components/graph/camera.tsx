import { Panel, useReactFlow, useViewportStore } from '@xyflow/react';
import { Maximize, Minus, Plus } from 'lucide-react';
import { useEffect, useEffectEvent } from 'react';
import { IconButton } from '../ui/button.tsx';
import { type Box, INPUT, type Layout } from './layout.ts';
import { viewportFor } from './viewport.ts';

const GLIDE = { duration: 200 };

/** Frames the graph, brings the step in focus into view when it is not, and offers the zoom buttons. */
export function Camera({ layout, focus = INPUT }: { layout: Layout; focus?: string }) {
  const flow = useReactFlow();
  const width = useViewportStore((state) => state.width);
  const height = useViewportStore((state) => state.height);
  const isReady = flow.viewportInitialized && width > 0;
  const box = layout.boxes.get(focus);

  const frame = useEffectEvent((graph: Layout, pane: { width: number; height: number }) => {
    flow.setViewport(viewportFor(graph, pane, box ?? (graph.boxes.get(INPUT) as Box)));
  });
  const follow = useEffectEvent((target: Box) => {
    const { x, y, zoom } = flow.getViewport();
    const isInView =
      Math.abs(target.x * zoom + x - width / 2) <= (width - target.width * zoom) / 2 &&
      Math.abs(target.y * zoom + y - height / 2) <= height / 2 - target.height * zoom;
    if (!isInView && focus !== INPUT) flow.setViewport(viewportFor(layout, { width, height }, target), GLIDE);
  });
  useEffect(() => {
    if (isReady) frame(layout, { width, height });
  }, [isReady, layout, width, height]);
  useEffect(() => {
    if (isReady && box) follow(box);
  }, [isReady, box]);

  return (
    <Panel position="bottom-left" className="card flex flex-col shadow-xs">
      <IconButton icon={Plus} label="Zoom in" onClick={() => flow.zoomIn(GLIDE)} />
      <IconButton icon={Minus} label="Zoom out" onClick={() => flow.zoomOut(GLIDE)} />
      <IconButton icon={Maximize} label="Show the whole graph" onClick={() => flow.fitView(GLIDE)} />
    </Panel>
  );
}
