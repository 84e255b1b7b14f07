// Neo4j Community has no cluster, so a leader's refusal is raised by hand, as the driver would raise it.
import neo4j from 'neo4j-driver';
import { expect, onTestFinished, test, vi } from 'vitest';
import { appendStatement } from '../../lib/store/neo4j/append-query.ts';
import { Graph } from '../../lib/store/neo4j/graph.ts';
import { freshBackend, NEO4J, openTestStore, testGraph } from '../../lib/store/testing/fresh-store.ts';
import { newRun, publish } from '../../lib/store/testing/records.ts';

const failure = (code, message, cause) => new neo4j.Neo4jError(message, code, '', '', undefined, cause);
const NOT_A_LEADER = failure('Neo.ClientError.Cluster.NotALeader', 'No write operations are allowed');

function openGraph() {
  const graph = new Graph(NEO4J);
  onTestFinished(() => graph.close());
  return graph;
}

test('the feed misses no commit, however slow', async () => {
  const store = await openTestStore(await freshBackend());
  const skill = await publish(store);
  const [slow, quick] = [newRun(skill, 1), newRun(skill, 1)];
  const { mark } = await store.runs.changedSince(undefined, 9);
  const { cypher, parameters } = appendStatement([{ ...slow.append, entries: slow.append.expand() }]);
  const meanwhile = await testGraph().withSession('WRITE', 30, async (session) => {
    const transaction = session.beginTransaction();
    await transaction.run(cypher, parameters);
    const waiting = Promise.all([store.runs.changedSince(mark, 9), store.runs.append(quick.append)]);
    await transaction.run('UNWIND range(1, 100000) AS n RETURN count(n)');
    await transaction.commit();
    return waiting;
  });
  const later = await store.runs.changedSince(meanwhile[0].mark, 9);
  expect([...meanwhile[0].rows, ...later.rows].map(({ run_id }) => run_id).sort()).toEqual([slow.id, quick.id]);
});

test('the feed gives each run once, while two servers write and both read it', async () => {
  const backend = await freshBackend();
  const stores = [await openTestStore(backend), await openTestStore(backend)];
  const skill = await publish(stores[0]);
  const { mark: start } = await stores[0].runs.changedSince(undefined, 9);
  const written = [];
  async function write({ runs }) {
    for (let count = 0; count < 30; count++) {
      const { id, append } = newRun(skill, 1);
      if (await runs.append(append)) written.push(id);
    }
  }
  async function follow({ runs }) {
    const seen = [];
    for (let mark = start, isLast = false; !isLast; ) {
      isLast = written.length === 60;
      const changed = await runs.changedSince(mark, 99);
      seen.push(...changed.rows.map(({ run_id }) => run_id));
      mark = changed.mark;
    }
    return seen.sort();
  }
  const [first, second] = await Promise.all([...stores.map(follow), ...stores.map(write)]);
  expect([first, second]).toEqual([written.sort(), written]);
});

test('work outlasts an election, with a pause before each try', async () => {
  const elected = performance.now() + 500;
  const refusals = [
    NOT_A_LEADER,
    failure('SessionExpired', 'No longer possible to write to server', NOT_A_LEADER),
    failure('SessionExpired', 'Failed to obtain connection towards WRITE server'),
  ];
  let tries = 0;
  const { records } = await openGraph().withSession('WRITE', 10, (session) => {
    if (++tries <= refusals.length || performance.now() < elected) throw refusals[tries % refusals.length];
    return session.run('RETURN 7');
  });
  expect(records[0].get(0)).toBe(7);
  expect(tries).toBeLessThan(12);
});

test('work whose connection was lost is not done again, since it may have landed', async () => {
  const work = vi.fn().mockRejectedValue(failure('SessionExpired', 'Connection was closed by server'));
  await expect(openGraph().withSession('WRITE', 10, work)).rejects.toMatchObject({ kind: 'unavailable' });
  expect(work).toHaveBeenCalledOnce();
});

test('a read carries the bookmark of the last write, unless the database can never reach it', async () => {
  await freshBackend();
  const managers = vi.spyOn(neo4j, 'bookmarkManager');
  const graph = openGraph();
  const manager = managers.mock.results[0].value;
  const written = await graph.withSession('WRITE', 10, (session) =>
    session.run('CREATE (:Note)').then(() => session.lastBookmarks()),
  );
  const sent = vi.spyOn(manager, 'getBookmarks');
  const count = async () =>
    (await graph.withSession('READ', 10, (session) => session.run('MATCH (n:Note) RETURN n'))).records.length;
  expect(await count()).toBe(1);
  expect(sent.mock.settledResults[0].value).toEqual(written);

  await manager.updateBookmarks(written, ['FB:of-another-database']);
  expect(await count()).toBe(1);
});
