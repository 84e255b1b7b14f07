import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { machine } from '../support/machine.ts';
import { oneScript } from '../support/procedures.ts';
import { relay } from '../support/relay.ts';
import { serve } from '../support/server.ts';

/** Longer than a name that a message quotes in full. Any piece of it holds "hush". */
const SECRET = `${'hush"é/'.repeat(15)}hush`;

async function setUp(code, outputs = { n: 'integer' }, secret = SECRET) {
  const server = await serve();
  await server.publish(oneScript(`const secret = process.env.PAY_TOKEN; ${code}`, outputs));
  const network = await relay(server);
  return { server, network, box: machine(network, { PAY_TOKEN: secret }) };
}

test.each([
  ['a key', 'give({ n: 1, [secret]: 1 })'],
  ['the end of a key', 'give({ n: 1, ["x".repeat(60) + secret]: 1 })'],
  ['the key of a bad number', 'give({ n: { deep: { [secret]: 2 ** 60 } } })'],
  ['the key of a long integer', 'console.log("{" + JSON.stringify(secret) + ": 1" + "0".repeat(30) + "}")'],
  ['the value of a surplus key', 'give({ n: 1, token: secret })'],
  ['a mistyped value', 'give({ n: secret })'],
  ['a neighbour of NaN', 'console.log(JSON.stringify({ secret, n: 0 }).replace("0", "NaN"))'],
  ['a list', 'give([secret])'],
  ['JSON in ASCII', 'console.error(JSON.stringify(secret).replaceAll("é", "\\\\u00e9")); process.exit(1)'],
  ['a URL', 'throw new Error("https://pay.test/?key=" + encodeURIComponent(secret))'],
])('a secret that a failing script prints as %s is in no request, reply, file or export', async (_, code) => {
  const { server, network, box } = await setUp(code);
  const { json, stdout } = await box.aip('run', 'demo');
  expect(json).toMatchObject({ step: 'work', resumable: true, script: 'scripts/work.mjs' });
  expect(network.sent).toContain(json.error);
  const exported = (await server.get('/audit/export')).toString();
  expect(exported).toContain(json.error);
  expect([network.sent, stdout, exported, readFileSync(json.run_file)].join()).not.toContain('hush');
});

test('a declared output is passed on, though a secret happens to spell its name', async () => {
  const { box } = await setUp('give({ test_count: 1 })', { test_count: 'integer' }, 'test');
  expect((await box.aip('run', 'demo')).json.state).toEqual({ test_count: 1 });
});
