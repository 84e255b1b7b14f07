import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { ROUTES } from '../../lib/api/app.ts';
import { ANGRY, CALM, INPUT, triage } from '../support/procedures.ts';
import { serve, upload } from '../support/server.ts';

const AWKWARD = [
  '',
  ' ',
  '...',
  '%',
  '%00',
  '__proto__',
  'constructor',
  '\0',
  '\ud800',
  '😀',
  "'",
  '"',
  '\\',
  '*',
  '@',
  'demo@',
  'demo@latest',
  'latest',
  '-1',
  '1e99',
  'x'.repeat(9_000),
];
const word = fc.oneof(fc.constantFrom(...AWKWARD), fc.string({ unit: 'binary', maxLength: 12 }));
const anything = fc.oneof(
  word,
  fc.jsonValue({ maxDepth: 2 }),
  fc.constantFrom(0, 1, -1, 0.5, 2 ** 53, null, true, [], {}),
);

/** What each key holds in a request that works, so that a spoilt one gets past the first checks. */
const FITTING = {
  ...upload(triage()),
  name: 'demo',
  input: INPUT,
  version: 1,
  step: 'triage',
  answer: CALM,
  attribution: { resolver: 'llm', model: 'm', confidence: { tone: 0.1 } },
  after: 'triage',
  payload: ANGRY,
  worker: 'w',
  host: 'h',
  q: 'tests',
  cypher: 'RETURN $name AS name',
};
const keysOf = (schema) => Object.keys(schema?.shape ?? {}).filter((key) => key !== 'wait' && key !== 'password');
const spoilt = (schema, values) =>
  fc.dictionary(fc.constantFrom('stray', ...keysOf(schema)), values, { maxKeys: 2 }).map((changes) => ({
    ...Object.fromEntries(keysOf(schema).flatMap((key) => (key in FITTING ? [[key, FITTING[key]]] : []))),
    ...changes,
  }));
const encoded = (value) => encodeURIComponent(String(value).toWellFormed().slice(0, 4_000));

test('no request gives a 500', { timeout: 300_000 }, async () => {
  const api = await serve();
  const failures = [];
  for (const [index, { method, path, body, query }] of ROUTES.entries()) {
    await api.publish();
    const requests = fc.tuple(
      // A URL loses these parts before it is sent.
      fc.option(
        word.filter((part) => !/^\.{0,2}$/.test(part)),
        { freq: 2 },
      ),
      spoilt(query, word),
      fc.oneof({ weight: 6, arbitrary: spoilt(body, anything) }, anything),
    );
    for (const [part, parameters, sent] of await fc.sample(requests, {
      seed: index + Number(process.env.AIP_TEST_SEED ?? 0),
      numRuns: Number(process.env.AIP_TEST_FUZZ ?? 15),
    })) {
      const fitting = {
        ':id': path.includes(':id') && (await api.start()).run_id,
        ':query': 'traffic',
        ':path{.+}': 'SKILL.md',
      };
      const url = path.replace(/:[^/]+/g, (name) => (part === null ? (fitting[name] ?? 'demo') : encoded(part)));
      const search = Object.entries(parameters).map(([key, value]) => `${key}=${encoded(value)}`);
      const reply = await api.call(method, `${url}?${search.join('&')}`, body && JSON.stringify(sent));
      if (reply.status === 500 || reply.status === 503)
        failures.push(`${method} ${url} ${JSON.stringify([parameters, sent])}`.slice(0, 300));
      if (path.endsWith('/retire')) await api.publish();
    }
  }
  expect(failures).toEqual([]);
});
