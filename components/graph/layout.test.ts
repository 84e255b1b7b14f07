import { describe, expect, it } from 'vitest';
import { findDataFlows } from './data-flow.ts';
import { connectionId, findConnections, INPUT, layOut } from './layout.ts';

const step = (name, ...to) => ({
  name,
  kind: to.length > 1 ? 'router' : 'client_task',
  exits: to.map((to) => ({ to })),
});
const times = (count, make) => [...Array.from({ length: count }, (_, n) => make(n)).flat(), step('end')];
const nth = (n, count) => (n < count ? `s${n}` : 'end');

const stages = (count) =>
  times(count, (n) => [
    step(`s${n}`, `route${n}`),
    step(`route${n}`, `mend${n}`, `record${n}`, 'end'),
    step(`mend${n}`, `s${n}`),
    step(`record${n}`, nth(n + 1, count)),
  ]);

const SHAPES = {
  'a chain at the limit of 2,000 steps': times(1999, (n) => step(`s${n}`, nth(n + 1, 1999))),
  'stages with loops': stages(50),
  'a tree': times(255, (n) => step(`s${n}`, nth(2 * n + 1, 255), nth(2 * n + 2, 255))),
  'a tangle': times(200, (n) => step(`s${n}`, nth(n + 1, 200), nth(Math.abs(n + ((n * 7) % 13) - 6), 200))),
  'steps that nothing leads to': times(100, (n) => step(`s${n}`, n % 10 === 9 ? 'end' : `s${n + 1}`)),
};

describe('layOut', () => {
  it.each(Object.entries(SHAPES))('draws every step and connection of %s, and no box on another', (_, steps) => {
    const { boxes, routes, width, height } = layOut(steps);
    expect(routes.map(connectionId).sort()).toEqual(findConnections(steps).map(connectionId).sort());
    expect([INPUT, ...steps.map(({ name }) => name)].filter((name) => !boxes.has(name))).toEqual([]);
    const all = [...boxes.values()];
    expect(all.filter(({ x, y }) => !(x > 0 && x < width && y > 0 && y < height))).toEqual([]);
    const overlap = (a, b) =>
      a !== b && 2 * Math.abs(a.x - b.x) < a.width + b.width && 2 * Math.abs(a.y - b.y) < a.height + b.height;
    expect(all.filter((box) => all.some((other) => overlap(box, other)))).toEqual([]);
  });

  it('keeps a long procedure upright and joined up, with signposts only to what is far away', () => {
    const { routes, width } = layOut(stages(50));
    expect(width).toBeLessThan(1.5 * layOut(stages(6)).width);
    expect(new Set(routes.filter(({ to, end }) => to !== end).map(({ to }) => to))).toEqual(new Set(['end']));
    expect(routes.filter(({ isLoop }) => isLoop).map(({ from }) => from.slice(0, 4))).toEqual(Array(50).fill('mend'));
  });
});

it('shows crowded data flows a step at a time', () => {
  const steps = times(50, (n) => step(`s${n}`)).map((each) => ({
    ...each,
    inputs: [{ name: 'draft' }],
    outputs: [{ name: 'draft' }],
  }));
  expect(findDataFlows(steps)).toEqual([]);
  expect(findDataFlows(steps, 's7')).toHaveLength(101);
});
