import { expect, test } from 'vitest';
import { NOUL } from '../../format/testing/skills.ts';
import { modelServer, TEST_KEY } from '../testing/model-server.ts';
import { noul } from '../testing/scripted-answers.ts';
import { typesafeModel } from './typesafe.ts';

const questions = { billing: NOUL };
const YES = { answers: { billing: noul(1) } };

test('a long case is sent whole, as plain JSON', async () => {
  const { env, requests } = await modelServer([YES]);
  const state = { message: 'é'.repeat(100_000) };
  expect((await typesafeModel(TEST_KEY, env).decide({ state, questions })).answer).toEqual({ billing: true });
  expect(requests[0].body).toEqual({ model: 'jev-latest', state: { state }, questions });
});

test('a redirect is not followed, so the key goes nowhere else', async () => {
  const elsewhere = await modelServer([YES]);
  const { env } = await modelServer(({ path }) => ({ status: 307, headers: { location: elsewhere.url + path } }));
  await expect(typesafeModel(TEST_KEY, env).decide({ state: {}, questions })).rejects.toMatchObject({ status: 307 });
  expect(elsewhere.requests).toEqual([]);
});
