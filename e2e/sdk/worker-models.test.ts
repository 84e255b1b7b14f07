import { expect, onTestFinished, test } from 'vitest';
import { modelServer, TEST_KEY } from '../../lib/models/testing/model-server.ts';
import { chose, noul, result } from '../../lib/models/testing/scripted-answers.ts';
import { eventually, machine } from '../support/machine.ts';
import { CALM } from '../support/procedures.ts';
import { kindOf, serve } from '../support/server.ts';

const ANGRY = { answers: { billing: noul(1), tone: chose('angry', 1) } };

async function fleet(script, count) {
  const [server, models, events] = [await serve(), await modelServer(script), []];
  await server.publish();
  const caller = await server.user('fleet', ['work'], 'service');
  const stopper = new AbortController();
  const working = Array.from({ length: count }, () =>
    machine(caller, { ...models.env, TYPESAFE_API_KEY: TEST_KEY }).client.work({
      all: true,
      agent: { model: 'gpt-4o', steps: ['reply'] },
      signal: stopper.signal,
      onEvent: (event) => events.push(event),
    }),
  );
  onTestFinished(async () => {
    stopper.abort();
    await Promise.all(working);
  });
  const reaches = (run, shape) =>
    eventually(async () => expect(await server.get(`/runs/${run.run_id}`)).toMatchObject(shape));
  return { server, caller, events, reaches, requests: models.requests };
}

test('workers take delegated runs to their end, and each pause costs one model call', async () => {
  const script = ({ protocol }) => (protocol === 'typesafe' ? ANGRY : result({ outputs: { reply: 'Sorry.' } }));
  const { server, reaches, requests } = await fleet(script, 3);
  const own = await server.start();
  const runs = await Promise.all(Array.from({ length: 10 }, () => server.start({ delegate: true })));
  for (const run of runs) await reaches(run, { status: 'done' });
  expect(requests).toHaveLength(20);
  await reaches(own, { awaiting: 'decision' });
});

test('a declined task and a failed call are left standing, and do not hold up the next run', async () => {
  const script = ({ protocol, body }) => {
    const text = JSON.stringify(body);
    if (protocol === 'typesafe') return text.includes('breaks') ? { status: 403 } : ANGRY;
    return result(text.includes('phone me') ? { decline: 'I cannot call.' } : { outputs: { reply: 'Sorry.' } });
  };
  const { server, reaches, requests, events } = await fleet(script, 1);
  const start = (message) => server.start({ delegate: true, input: { message } });
  const [broken, declined] = [await start('breaks'), await start('phone me')];
  await eventually(() =>
    expect(events.map(({ event }) => event)).toEqual(expect.arrayContaining(['trouble', 'declined'])),
  );
  await reaches(await start('fine'), { status: 'done' });
  await reaches(broken, { awaiting: 'decision' });
  await reaches(declined, { awaiting: 'client_task' });
  expect(requests).toHaveLength(5);
});

test("the work scope passes on a model's task, and gives no answer of its own", async () => {
  const { server, caller } = await fleet([], 0);
  const task = await server.answer(await server.start({ delegate: true }), CALM);
  const send = async (attribution) => kindOf(await caller.tryAnswer(task, { reply: 'x' }, { attribution }));
  expect(await send(undefined)).toBe('403 forbidden');
  expect(await send({ resolver: 'typesafe' })).toBe('422 invalid_input');
  expect(await send({ resolver: 'llm', confidence: { reply: 1 } })).toBe('422 invalid_input');
  expect(await send({ resolver: 'llm', model: 'm' })).toBe('200 ok');
});
