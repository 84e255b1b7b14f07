import { Validator } from '@seriousme/openapi-schema-validator';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { expect, test } from 'vitest';
import { ROUTES } from '../../lib/api/app.ts';
import { ANGRY, INPUT } from '../support/procedures.ts';
import { callsTo, serve } from '../support/server.ts';

test('a generic validator accepts the document, which needs no token and has every route', async () => {
  const document = await callsTo((await serve()).url).get('/openapi.json');
  const validator = new Validator();
  expect(await validator.validate(document)).toEqual({ valid: true });
  expect(validator.version).toBe('3.1');
  expect(JSON.stringify(document)).not.toContain('\\p{');
  const operations = Object.values(document.paths).flatMap(Object.values);
  expect(new Set(operations.map(({ operationId }) => operationId)).size).toBe(ROUTES.length);
  expect(document.paths['/runs'].get.parameters).toContainEqual({
    name: 'limit',
    in: 'query',
    required: false,
    schema: expect.objectContaining({ type: 'integer', maximum: 1000 }),
  });
});

test('the requests and replies of a real run fit the document', async () => {
  const api = await serve();
  await api.publish();
  const { paths, components } = await api.get('/openapi.json');
  const ajv = new Ajv2020({ strict: false, validateFormats: false }).addSchema({ components }, 'api');
  const faults = ({ content }, value) =>
    ajv.validate(`api${content['application/json'].schema.$ref}`, value) ? [] : ajv.errors;
  let id = 'demo';
  async function call(method, route, body) {
    const { requestBody, responses } = paths[route][method];
    const reply = await api.call(method.toUpperCase(), route.replace(/\{\w+\}/, id), body);
    if (body) expect(faults(requestBody, body)).toEqual([]);
    expect(faults(responses[reply.status] ?? responses.default, reply.body)).toEqual([]);
    return reply.body;
  }

  await call('get', '/catalog/{ref}');
  let reply = await call('post', '/runs', { name: 'demo', input: INPUT });
  id = reply.run_id;
  expect((await call('post', '/runs/{id}/result', { version: 0, answer: {} })).error.kind).toBe('stale_run');
  for (const answer of [ANGRY, { output: { ticket: 1 } }, { reply: 'Hi' }])
    reply = await call('post', '/runs/{id}/result', { version: reply.version, answer });
  expect(reply.done).toBe(true);
  for (const route of ['/runs', '/runs/{id}', '/runs/{id}/log', '/catalog']) await call('get', route);
  expect(faults(paths['/runs'].post.responses[201], { ...reply, done: undefined })).not.toEqual([]);
});
