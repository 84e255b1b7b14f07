import { beforeEach, describe, expect, test } from 'vitest';
import { freshBackend, openTestStore } from './testing/fresh-store.ts';
import { AT, change, OWNER, publish } from './testing/records.ts';

let backend;
let store;
beforeEach(async () => {
  backend = await freshBackend();
  store = await openTestStore(backend);
});

const found = async (...words) => (await store.catalog.search(words, 10)).map(({ name }) => name);

describe('changes', () => {
  test('of several from one epoch, through two connections, one lands and the others write nothing', async () => {
    const stores = [store, await openTestStore(backend)];
    const entry = { seq: 1, at: AT, actor: OWNER, action: 'pin', name: null, detail: {} };
    const landed = await Promise.all(
      [...'abcdef'].map((name, index) =>
        stores[index % 2].change(entry, [{ put: 'name', name, pinned: null, resolved: null }]),
      ),
    );
    expect(landed.filter(Boolean)).toHaveLength(1);
    expect((await store.catalog.names({ limit: 10 })).items).toHaveLength(1);
    expect(await stores[1].epoch()).toBe(1);
  });

  test('are logged newest first, by page and by name', async () => {
    for (const name of ['a', 'b', 'a']) await change(store, [], name);
    const first = await store.adminLog({ limit: 2 });
    expect(first.items.map(({ seq }) => seq)).toEqual([3, 2]);
    expect(await store.adminLog({ limit: 2, cursor: first.next })).toEqual({
      items: [{ seq: 1, at: AT, actor: OWNER, action: 'publish', name: 'a', detail: {} }],
      next: null,
    });
    expect((await store.adminLog({ limit: 9, name: 'a' })).items.map(({ seq }) => seq)).toEqual([3, 1]);
  });

  test('every connection has the same secret', async () => {
    expect(await store.setting('secret')).toMatch(/^[0-9a-f]{64}$/);
    expect(await (await openTestStore(backend)).setting('secret')).toBe(await store.setting('secret'));
  });
});

describe('revisions', () => {
  test('come back with their exact bytes, in code point order', async () => {
    const files = {
      'source/blob.bin': Uint8Array.of(0, 255, 254, 10, 13),
      'source/bom.txt': '\uFEFFone\r\ntwo\0',
      'source/😀': '',
      'source/\uFF5E': 'wave',
    };
    const skill = await publish(store, { files });
    expect(await store.catalog.manifest(skill)).toEqual(skill.manifest);
    expect(await store.catalog.definition(skill)).toEqual(skill.procedure.definition);
    const stored = await store.catalog.files(skill, [...Object.keys(files), 'absent']);
    expect(Object.fromEntries(stored.map(({ path, bytes }) => [path, Buffer.from(bytes)]))).toEqual(
      Object.fromEntries(Object.entries(files).map(([path, content]) => [path, Buffer.from(content)])),
    );
    expect(await store.catalog.files(skill)).toHaveLength(skill.manifest.length);
    expect(await store.catalog.definition({ name: 'demo', revision: 'none' })).toBeUndefined();
  });

  test('are listed under their name, last published first', async () => {
    const [older, newer] = [await publish(store), await publish(store, { description: 'Newer.' })];
    expect(await store.catalog.name('demo')).toEqual({
      name: 'demo',
      pinned: null,
      revisions: [newer.record, older.record],
    });
    const again = await publish(store);
    expect((await store.catalog.name('demo')).revisions).toEqual([again.record, newer.record]);
    expect(await store.catalog.name('other')).toBeUndefined();
  });

  test('names page in order', async () => {
    for (const name of ['c', 'a', 'b']) await publish(store, { name });
    const first = await store.catalog.names({ limit: 2 });
    const second = await store.catalog.names({ limit: 2, cursor: first.next });
    expect([...first.items, ...second.items].map(({ name, revisions }) => [name, revisions.length])).toEqual([
      ['a', 1],
      ['b', 1],
      ['c', 1],
    ]);
    expect(second.next).toBeNull();
  });
});

describe('search', () => {
  beforeEach(async () => {
    await publish(store, { name: 'refund-desk', description: 'Pay money back.' });
    await publish(store, { name: 'billing', description: 'Answer about a refund.' });
    await publish(store, { name: 'ledger', description: 'Café 請求書の処理', purpose: 'Log each refund.' });
    await publish(store, { name: 'outage', description: 'Restart a failing service.' });
  });

  test('ranks a name above a description above a purpose, and stems', async () => {
    expect(await found('refunds')).toEqual(['refund-desk', 'billing', 'ledger']);
  });

  test.each([
    [['zzqx'], []],
    [['zzqx', 'restarting'], ['outage']],
    [['resta'], ['outage']],
    [['cafe'], ['ledger']],
    [['請求'], ['ledger']],
    [['求請'], []],
    [['zzqx', 'OR', 'NOT', 'NEAR', 'title', '"', '*'], []],
    [[], []],
  ])('%j finds %j', async (words, names) => {
    expect(await found(...words)).toEqual(names);
  });

  test('finds only the revision that a name resolves to', async () => {
    const next = await publish(store, { name: 'outage', description: 'Reboot things.' });
    expect(await found('restart')).toEqual([]);
    expect(await store.catalog.search(['reboot'], 5)).toEqual([
      { name: 'outage', revision: next.revision, description: 'Reboot things.', score: expect.any(Number) },
    ]);
    await change(store, [{ put: 'name', name: 'outage', pinned: null, resolved: null }]);
    expect(await found('reboot')).toEqual([]);
  });
});

describe('access', () => {
  const principal = { id: 'p1', name: 'Auditor', kind: 'user', scopes: ['read'], disabled: false, created_at: AT };
  const credential = (id, kind, expires_at) => ({
    id,
    hash: `hash-${id}`,
    kind,
    principal_id: 'p1',
    parent_id: null,
    label: '',
    scopes: ['read'],
    created_at: AT,
    expires_at,
    revoked: false,
  });

  test('a principal is found by id, or by name in any case, and can be replaced', async () => {
    await change(store, [{ put: 'principal', record: principal }]);
    expect(await store.access.principal({ name: 'aUDITOR' })).toEqual(principal);
    await change(store, [{ put: 'principal', record: { ...principal, disabled: true } }]);
    expect(await store.access.principals()).toEqual([{ ...principal, disabled: true }]);
    expect(await store.access.principal({ id: 'p2' })).toBeUndefined();
  });

  test('expired sessions are forgotten, and tokens never', async () => {
    const records = [
      credential('t', 'token', AT),
      credential('old', 'session', AT),
      credential('new', 'link', '2031-01-01T00:00:00.000Z'),
    ];
    await change(store, [
      { put: 'principal', record: principal },
      ...records.map((record) => ({ put: 'credential', record })),
    ]);
    await store.access.forgetExpired('2030-06-01T00:00:00.000Z');
    expect(await store.access.credentials({ kind: 'token' })).toEqual([records[0]]);
    expect(await store.access.credential({ id: 'old' })).toBeUndefined();
    expect(await store.access.credential({ hash: 'hash-new' })).toEqual(records[2]);
  });
});
