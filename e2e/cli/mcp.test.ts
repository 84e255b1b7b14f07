import { expect, test } from 'vitest';
import { packagePath } from '../../lib/host/package.ts';
import { modelServer, TEST_KEY } from '../../lib/models/testing/model-server.ts';
import { chose, noul } from '../../lib/models/testing/scripted-answers.ts';
import { machine } from '../support/machine.ts';
import { connect } from '../support/mcp.ts';
import { ANGRY, CALM, INPUT, oneScript } from '../support/procedures.ts';
import { serve } from '../support/server.ts';

async function billingSupport(variables) {
  const server = await serve();
  const box = machine(server, variables);
  await box.client.publish(packagePath('examples/billing-support'));
  return { server, box, ...(await connect(box)) };
}

test('an agent that follows each reply completes both paths of billing-support', async () => {
  const { client, call, follow, box } = await billingSupport();
  expect((await client.listTools()).tools.map(({ name }) => name)).toEqual([
    'search_procedures',
    'describe_procedure',
    'start_run',
    'resume_run',
    'get_run',
    'read_reference',
  ]);
  expect((await call('search_procedures', { query: 'zzqx' })).next.tool).toBeUndefined();
  const described = await follow(await call('search_procedures', { query: 'refund' }));
  expect(described.next.arguments).toEqual({ procedure: 'billing-support', input: { message: '<a string>' } });

  const asked = await follow(described, { input: INPUT });
  expect(asked.next.arguments.answer).toEqual({ billing: '<true or false>', tone: '<one of "angry", "calm">' });
  expect(await follow(asked, { answer: ANGRY })).toMatchObject({ done: true, state: INPUT });
  const { history } = await call('get_run', { run_id: asked.run_id, history: true });
  const { ticket_id } = history.find(({ step }) => step === 'escalate').result;
  expect(box.read(`tickets/${ticket_id}.json`)).toContain(INPUT.message);

  const task = await follow(await follow(described, { input: INPUT }), { answer: CALM });
  const { run_id, references } = task;
  expect((await call('read_reference', { run_id, uri: references[0].uri })).text).toMatch(/app.store/i);
  expect(await call('read_reference', { run_id, uri: 'billing-support/SKILL.md' })).toMatchObject({ isError: true });
  expect(await follow(task, { answer: { reply: 'You are due a refund.' } })).toMatchObject({ done: true });
});

test('a refusal names its cause, and leads back to the pause', async () => {
  const { call, follow, server } = await billingSupport();
  const start = (input) => call('start_run', { procedure: 'billing-support', input });
  expect(await start({})).toMatchObject({ isError: true, missing: ['message'], run_id: null });
  const asked = await start(INPUT);
  const refused = await follow(asked, { answer: { billing: true } });
  expect(refused).toMatchObject({ isError: true, missing: ['tone'] });
  expect(await follow(refused)).toEqual(asked);

  await server.answer({ run_id: asked.run_id, version: 1 }, CALM);
  const stale = await follow(asked, { answer: ANGRY });
  expect(stale.kind).toBe('stale_run');
  expect(await follow(await follow(stale), { answer: { reply: '' } })).toMatchObject({ done: true });
});

test('a blank that was not filled in is refused, as an input and as an answer', async () => {
  const { client, call, follow, server } = await billingSupport();
  const sendUnfilled = ({ next }) => client.callTool({ name: next.tool, arguments: next.arguments });
  const refusal = { isError: true, content: [{ text: expect.stringContaining('is still the blank') }] };
  const described = await call('describe_procedure', { procedure: 'billing-support' });
  expect(await sendUnfilled(described)).toMatchObject(refusal);
  expect(await sendUnfilled(await follow(await follow(described, { input: INPUT }), { answer: CALM }))).toMatchObject(
    refusal,
  );
  expect(await server.get('/runs')).toMatchObject([{ status: 'paused', step: 'reply' }]);
});

test("a model's failure and its doubt each say what to send", async () => {
  const models = await modelServer([{ status: 401 }, { answers: { billing: noul(1), tone: chose('angry', 0.5) } }]);
  const { call, follow } = await billingSupport({ ...models.env, TYPESAFE_API_KEY: TEST_KEY });
  const review = await follow(await call('start_run', { procedure: 'billing-support', input: INPUT }));
  expect(review.paused).toBe('review');
  expect(await follow(review)).toMatchObject({ done: true });
});

test('a script that outlasts a call is polled, and runs once; a failed one is retried only by resume_run', async () => {
  const box = machine();
  const procedure = box.skill(
    oneScript(`mark(); await until('go'); if (!fs.existsSync(here('mended'))) process.exit(3);`),
  );
  const { call, follow } = await connect(box, '--wait', '1');
  const settled = async (reply) => (reply.running ? settled(await follow(reply)) : reply);

  const running = await call('start_run', { procedure });
  const { run_id } = running;
  expect(running).toMatchObject({ running: true, next: { tool: 'get_run' } });
  expect(await call('resume_run', { run_id, answer: {} })).toMatchObject({ isError: true, kind: 'stale_run' });
  box.write({ go: '' });
  const failed = await settled(running);
  expect(failed).toMatchObject({ error: 'script_failed', exit_code: 3 });
  expect(await call('get_run', { run_id })).toEqual(failed);
  expect(box.marks()).toHaveLength(1);

  box.write({ mended: '' });
  expect(await settled(await follow(failed))).toMatchObject({ done: true });
  expect(box.marks()).toHaveLength(2);
});
