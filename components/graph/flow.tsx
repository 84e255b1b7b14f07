import '@xyflow/react/dist/base.css';
import { Background, type Node, ReactFlow } from '@xyflow/react';
import { useMemo } from 'react';
import type { StepView } from '../procedure/steps.ts';
import { Camera } from './camera.tsx';
import { findDataFlows } from './data-flow.ts';
import { DataEdge, type DataEdgeType, RouteEdge, type RouteEdgeType } from './edges.tsx';
import { type Box, connectionId, INPUT, layOut } from './layout.ts';
import type { Marks } from './marks.ts';
import { SignpostNode, type SignpostNodeType, StepNode, type StepNodeType } from './step-node.tsx';

const NODE_TYPES = { step: StepNode, signpost: SignpostNode };
const EDGE_TYPES = { route: RouteEdge, data: DataEdge };
/** With more than these, keys show only on the flows of the selected step. */
const FEW_FLOWS = 10;
const MANY_STEPS = 40;

export interface FlowProps {
  /** Keep the same array for the same procedure: a new one is laid out afresh. */
  steps: readonly StepView[];
  marks?: Marks;
  selected?: string;
  /** Kept in view while nothing is selected. */
  focus?: string;
  showControl?: boolean;
  showData?: boolean;
  onSelect?(name: string | undefined): void;
}

export function Flow({ steps, marks, selected, focus, showControl = true, showData, onSelect }: FlowProps) {
  const layout = useMemo(() => layOut(steps), [steps]);
  const getBox = (name: string): Box => layout.boxes.get(name) as Box;

  function placed(id: string): Pick<Node, 'id' | 'position' | 'width' | 'height' | 'measured'> {
    const { x, y, width, height } = getBox(id);
    return { id, position: { x: x - width / 2, y: y - height / 2 }, width, height, measured: { width, height } };
  }

  const nodes = [undefined, ...steps].map((step): StepNodeType => {
    const id = step?.name ?? INPUT;
    return { ...placed(id), type: 'step', data: { step, mark: marks?.step(id), isSelected: id === selected } };
  });
  const shownRoutes = showControl ? layout.routes : [];
  const signposts = shownRoutes
    .filter(({ to, end }) => to !== end)
    .map((route): SignpostNodeType => ({ ...placed(route.end), type: 'signpost', data: { route } }));
  const routes = shownRoutes.map(
    (route): RouteEdgeType => ({
      id: connectionId(route),
      type: 'route',
      source: route.from,
      target: route.end,
      data: { route, mark: marks?.route(route) },
    }),
  );
  const flows = (showData ? findDataFlows(steps, selected) : []).map(
    ({ from, to, keys }, _, all): DataEdgeType => ({
      id: `data:${connectionId({ from, to })}`,
      type: 'data',
      source: from,
      target: to,
      data: {
        from: getBox(from),
        to: getBox(to),
        keys,
        isLit: Boolean(selected) || all.length <= FEW_FLOWS,
      },
    }),
  );

  return (
    <ReactFlow
      nodes={[...nodes, ...signposts]}
      edges={[...routes, ...flows]}
      nodeTypes={NODE_TYPES}
      edgeTypes={EDGE_TYPES}
      onNodeClick={(_, node) => onSelect?.(node.type === 'signpost' ? node.data.route.to : node.data.step?.name)}
      onPaneClick={() => onSelect?.(undefined)}
      onlyRenderVisibleElements={steps.length > MANY_STEPS}
      nodesDraggable={false}
      nodesConnectable={false}
      nodesFocusable={false}
      edgesFocusable={false}
      elementsSelectable={false}
      panActivationKeyCode={null}
      panOnScroll
      minZoom={0.03}
      maxZoom={1.5}
      className="bg-canvas [--xy-attribution-background-color:var(--color-canvas)] [&_a]:text-muted"
    >
      <Background bgColor="transparent" color="var(--color-edge)" gap={20} />
      <Camera layout={layout} focus={selected ?? focus} />
    </ReactFlow>
  );
}
