import { expect, test } from 'vitest';
import { end, router, task } from '../../lib/format/testing/skills.ts';
import { machine } from '../support/machine.ts';
import { connect } from '../support/mcp.ts';
import { CALM, nodeSkill } from '../support/procedures.ts';
import { serve } from '../support/server.ts';

/** The same calls by API, CLI and MCP. Each gives an outcome, or a refusal with its `kind` and `message`. */
async function surfacesOf(caller) {
  const box = machine(caller);
  const { call } = await connect(box);
  const unwrapped = ({ body }) => body.error ?? body;
  const withKind = (outcome) => ({ kind: outcome.error, ...outcome });
  return [
    {
      start: async (input) => unwrapped(await caller.call('POST', '/runs', { name: 'demo', input })),
      answer: async (run, answer) => unwrapped(await caller.tryAnswer(run, answer)),
    },
    {
      start: async (input) => withKind((await box.aip('run', 'demo', '-i', input)).json),
      answer: async ({ run_id }, answer) => withKind((await box.aip('resume', run_id, '-i', answer)).json),
    },
    {
      start: async (input) => withKind(await call('start_run', { procedure: 'demo', input })),
      answer: async ({ run_id }, answer) => withKind(await call('resume_run', { run_id, answer })),
    },
  ];
}

test('false, 0 and "" are answers, and are routed on, by every surface', async () => {
  const types = { flag: 'boolean', count: 'integer', text: 'string' };
  const server = await serve();
  const steps = [
    task('fill', {}, types, 'by-flag'),
    router('by-flag', 'flag', { false: 'by-count', true: 'fill' }),
    router('by-count', 'count', { 0: 'by-text', 1: 'fill' }),
    router('by-text', 'text', { '': 'end', more: 'fill' }),
    end(types),
  ];
  await server.publish(nodeSkill(steps, ''));
  const state = { flag: false, count: 0, text: '' };
  for (const { start, answer } of await surfacesOf(server))
    expect(await answer(await start({}), state)).toMatchObject({ done: true, state });
});

test('a forbidden start or answer gets one refusal from every surface, and changes nothing', async () => {
  const server = await serve();
  await server.publish();
  const theirs = await server.start();
  for (const [scopes, act] of [
    [['read'], ({ start }) => start({ message: '' })],
    [['read', 'run'], ({ answer }) => answer(theirs, CALM)],
  ]) {
    const surfaces = await surfacesOf(await server.user(scopes.join('-'), scopes));
    const [first, ...others] = await Promise.all(surfaces.map(act));
    expect(first.kind).toBe('forbidden');
    for (const refusal of others) expect(refusal).toMatchObject({ kind: first.kind, message: first.message });
  }
  expect([(await server.get('/runs')).length, await server.logOf(theirs)]).toEqual([1, ['start triage']]);
});

test('a 64-bit id is refused by name, in an input or an answer, by every surface', async () => {
  const server = await serve();
  await server.publish(nodeSkill([task('fill', { order: 'object' }, { id: 'integer' }, 'end'), end()], ''));
  const id = 2 ** 53 + 2;
  for (const { start, answer } of await surfacesOf(server)) {
    expect((await start({ order: { id } })).message).toContain('past 2^53 at "order.id"');
    expect((await answer(await start({ order: {} }), { id })).message).toContain('past 2^53 at "id"');
  }
});
