import path from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { expect, test } from 'vitest';
import { freshFolder, openTestStore } from '../../lib/store/testing/fresh-store.ts';
import { damageIn, underLoad } from '../support/load.ts';
import { eventually, machine } from '../support/machine.ts';
import { kindOf, serve } from '../support/server.ts';

async function source() {
  const api = await serve();
  await api.publish();
  return api;
}

const copy = (api, target) => machine().aip('db', 'copy', '--from', api.backend.root, '--to', target.root);

test('a backup made under load has every call acknowledged before it began, and no run half copied', async () => {
  const [api, target] = [await source(), freshFolder()];
  const load = underLoad(api, 4);
  await eventually(() => expect(load.acknowledged.length).toBeGreaterThan(60));
  const before = [...load.acknowledged];
  const copied = await copy(api, target);
  await load.stop();
  expect(copied).toMatchObject({ code: 0, stdout: expect.stringContaining('Every chain is intact') });
  expect(await damageIn(await serve({ backend: target }), before)).toEqual([]);
});

test('a target in use, or a source that is not there, is refused', async () => {
  const [api, other] = [await source(), await serve()];
  expect(await copy(api, other.backend)).toMatchObject({ code: 1, stderr: expect.stringContaining('not empty') });
  expect(await other.get('/catalog')).toEqual([]);
  expect((await copy({ backend: freshFolder() }, freshFolder())).stderr).toContain('There is no store in');
});

test('a chain that is broken in the source is named', async () => {
  const api = await source();
  const { run_id } = await api.start();
  using database = new DatabaseSync(path.join(api.backend.root, 'aip.sqlite'));
  database.exec("UPDATE entries SET payload = replace(payload, 'twice', 'once')");
  expect(await copy(api, freshFolder())).toMatchObject({ code: 1, stderr: expect.stringContaining(run_id) });
});

test('no server opens a copy that was never finished', async () => {
  const backend = freshFolder();
  await (await openTestStore(backend)).putSetting('copying', 'yes');
  await expect(serve({ backend })).rejects.toThrow('never finished');
});

test('stored Cypher is refused on the embedded store', async () => {
  expect(kindOf(await (await serve()).call('PUT', '/governance/mine', { cypher: 'RETURN 1' }))).toBe(
    '501 not_supported',
  );
});
