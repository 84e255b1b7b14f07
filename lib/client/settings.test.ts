import { statSync } from 'node:fs';
import path from 'node:path';
import { beforeEach, expect, test } from 'vitest';
import { scratch, writeTree } from '../host/testing/scratch.ts';
import { configure, settings } from './settings.ts';

let dir;
let env;
beforeEach(() => {
  dir = scratch();
  env = { AIP_CONFIG: path.join(dir, 'config.json') };
});

test('arguments beat the environment, which beats the file, which only its owner can read', () => {
  configure({ server: 'localhost:8000/', token: 'saved', decisionModelKey: 'key' }, env);
  expect(settings({}, env)).toEqual({ server: 'http://localhost:8000', token: 'saved', decisionModelKey: 'key' });
  expect(settings({}, { ...env, AIP_TOKEN: 'env', TYPESAFE_API_KEY: 'other' })).toMatchObject({
    token: 'env',
    decisionModelKey: 'other',
  });
  expect(settings({ token: 'given' }, { ...env, AIP_TOKEN: 'env' }).token).toBe('given');
  expect(statSync(env.AIP_CONFIG).mode & 0o777).toBe(0o600);
});

test('a saved token goes to its own server and no other', () => {
  configure({ server: 'http://localhost:8000', token: 'saved' }, env);
  expect(settings({ server: 'http://127.0.0.1:8000' }, env).token).toBe('saved');
  expect(settings({}, { ...env, AIP_SERVER: 'http://localhost:8001' }).token).toBeUndefined();
  expect(configure({ server: 'https://aip.example' }, env).token).toBeUndefined();
});

test("so does a server's own owner token", () => {
  writeTree(dir, { 'owner-tokens/localhost-8000': 'made\n' });
  const tokenFor = (server) => settings({ server }, env).token;
  expect(['http://localhost:8000', 'http://localhost:8001', 'http://aip.example:8000'].map(tokenFor)).toEqual([
    'made',
    undefined,
    undefined,
  ]);
});

test('a bad setting is named, and leaves the file as it was', () => {
  configure({ server: 'http://localhost:1' }, env);
  expect(() => configure({ server: 'aip.example' }, env)).toThrow('is not a server');
  expect(() => configure({ token: 'two words' }, env)).toThrow('no spaces');
  expect(settings({}, env)).toMatchObject({ server: 'http://localhost:1', token: undefined });
});

test('a broken file is named with its line, and can be cleared', () => {
  writeTree(dir, { 'config.json': '{\n"server": "x",\n}' });
  expect(() => settings({}, env)).toThrow(/config.json is not valid JSON.*line 3/);
  configure({ clear: true }, env);
  expect(settings({}, env).server).toBeUndefined();
});
