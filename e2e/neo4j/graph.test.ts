import { beforeEach, describe, expect, test } from 'vitest';
import { exampleDir } from '../../lib/client/skills/examples.ts';
import { Neo4jCypher } from '../../lib/store/neo4j/cypher.ts';
import { openStore } from '../../lib/store/open.ts';
import { testGraph } from '../../lib/store/testing/fresh-store.ts';
import { machine } from '../support/machine.ts';
import { ANGRY, CALM } from '../support/procedures.ts';
import { kindOf, serve } from '../support/server.ts';

let api;
let box;
beforeEach(async () => {
  api = await serve();
  box = machine(api);
  await box.client.publish(exampleDir('billing-support'));
});

const start = () => api.start({ name: 'billing-support' });
const label = ({ labels, properties }) =>
  properties.step ?? properties.question ?? (labels.includes('Procedure') ? 'procedure' : properties.name);

/** Every relationship in the paths that a query returns, as text. */
async function edgesIn(cypher) {
  const { records } = await testGraph().withSession('WRITE', 30, (session) => session.run(cypher));
  const segments = records.flatMap((record) => [...record.values()].flatMap((value) => value?.segments ?? []));
  const edges = segments.map(
    ({ start: from, relationship: { type, properties }, end: to }) =>
      `${label(from)} ${type}${properties.value ? ` ${properties.value}` : ''} ${label(to)}`,
  );
  return [...new Set(edges)].sort();
}

describe('an auditor who queries the graph', () => {
  const PROCEDURE =
    "MATCH (n:Name {name: 'billing-support'})-[:HAS_REVISION]->(s:Skill)-[:HAS_PROCEDURE]->(p:Procedure)";
  const CONTROL = [
    'by-tone THEN angry escalate',
    'by-tone THEN calm reply',
    'escalate NEXT end',
    'reply NEXT end',
    'triage NEXT by-tone',
  ];

  test('sees the steps, with their edges and questions', async () => {
    const edges = await edgesIn(`${PROCEDURE}
      MATCH steps = (p)-[:HAS_STEP]->(st:Step)
      OPTIONAL MATCH onward = (st)-[:NEXT|THEN]->(:Step)
      OPTIONAL MATCH asked = (st)-[:ASKS]->(:Question)
      RETURN n, s, p, steps, onward, asked`);
    const steps = ['triage', 'by-tone', 'escalate', 'reply', 'end'].map((name) => `procedure HAS_STEP ${name}`);
    expect(edges).toEqual([...steps, ...CONTROL, 'triage ASKS billing', 'triage ASKS tone'].sort());
    expect(
      await testGraph().column(
        "MATCH (:Procedure)-[h:HAS_STEP]->(st) RETURN [l IN labels(st) WHERE l <> 'Step'][0] ORDER BY h.order",
      ),
    ).toEqual(['Decision', 'Router', 'Execution', 'ClientTask', 'End']);
  });

  test('follows the control flow from the start to the end', async () => {
    const edges = await edgesIn(
      `${PROCEDURE} MATCH flow = (p)-[:STARTS_AT]->(:Step)-[:NEXT|THEN*]->(:Step) RETURN flow`,
    );
    expect(edges).toEqual([...CONTROL, 'procedure STARTS_AT triage'].sort());
    expect(await edgesIn('MATCH path = ()-[:ENDS_AT|YIELDS]->() RETURN path')).toEqual([
      'billing YIELDS billing',
      'procedure ENDS_AT end',
      'tone YIELDS tone',
    ]);
  });

  test('follows a value from the client to the result', async () => {
    expect(
      await edgesIn(`${PROCEDURE} MATCH flow = (p)-[:SUPPLIES]->(:Data)-[:FEEDS|PRODUCES*]->() RETURN flow`),
    ).toEqual(
      [
        'procedure SUPPLIES message',
        ...['triage', 'escalate', 'reply', 'end'].map((step) => `message FEEDS ${step}`),
        ...['by-tone', 'escalate', 'reply'].map((step) => `tone FEEDS ${step}`),
        ...[
          'triage PRODUCES billing',
          'triage PRODUCES tone',
          'escalate PRODUCES ticket_id',
          'escalate PRODUCES queue',
          'reply PRODUCES reply',
        ],
        ...(await edgesIn("MATCH path = (:Data {name: 'billing'})-[:FEEDS]->() RETURN path")),
      ].sort(),
    );
  });

  test('finds each file that a step uses, as text', async () => {
    const used = await testGraph().query(
      "MATCH (:Execution)-[:USES {role: 'script'}]->(f:File)<-[:HAS_FILE]-(:Skill) RETURN f.path AS path, f.content AS content",
    );
    expect(used).toEqual([
      { path: used[0].path, content: (await api.get(`/catalog/billing-support/files/${used[0].path}`)).toString() },
    ]);
  });

  test("sees each run's trail, and a model's answers but not a person's", async () => {
    const attribution = { resolver: 'typesafe', model: 'm', confidence: { billing: 1, tone: 0.2 } };
    const script = await api.answer(await api.answer(await start(), CALM, { attribution }), { tone: 'angry' });
    const retried = await api.answer(await api.answer(script, { error: 'timeout' }), undefined);
    const angry = await api.answer(retried, { output: { ticket_id: 1, queue: 'tier2' } });
    const calm = await api.answer(await start(), CALM);

    const edges = await edgesIn(`MATCH (r:Run {name: 'billing-support'})-[:OF_SKILL]->(s:Skill)
      MATCH ran = (r)-[:STEP_RUN]->(sr:StepRun)
      OPTIONAL MATCH next = (sr)-[:FOLLOWED_BY]->(:StepRun)
      OPTIONAL MATCH step = (sr)-[:OF_STEP]->(:Step)
      OPTIONAL MATCH said = (sr)-[:ANSWERED]->(:Answer)-[:OF_QUESTION]->(:Question)
      RETURN r, s, ran, next, step, said`);
    expect(edges).toEqual(
      expect.arrayContaining([
        'triage ANSWERED tone',
        'tone OF_QUESTION tone',
        'escalate OF_STEP escalate',
        'escalate FOLLOWED_BY end',
      ]),
    );

    const trail = ({ run_id }) =>
      testGraph().column(
        `MATCH path = (:Run {id: $run_id})-[:STEP_RUN]->(:StepRun)-[:FOLLOWED_BY*0..]->(:StepRun)
         RETURN [n IN tail(nodes(path)) | n.order + ' ' + n.kind] ORDER BY length(path) DESC LIMIT 1`,
        { run_id },
      );
    expect(await trail(angry)).toEqual([['0 decision', '1 router', '2 error', '3 execution', '4 end']]);
    expect(await trail(calm)).toEqual([['0 decision', '1 router']]);
    expect(
      await testGraph().column(
        'MATCH (r:Run)-[:STEP_RUN]->()-[:ANSWERED]->(a) RETURN a {run: r.id, .question, .value, .accepted, .overridden} ORDER BY a.question',
      ),
    ).toEqual([
      { run: angry.run_id, question: 'billing', value: 'true', accepted: 'true', overridden: false },
      { run: angry.run_id, question: 'tone', value: '"calm"', accepted: '"angry"', overridden: true },
    ]);
    expect(
      await testGraph().column(
        'MATCH (r:Run) RETURN [r.status, r.after, r.state, r.started_at IS :: ZONED DATETIME] ORDER BY r.position',
      ),
    ).toEqual([
      ['done', 'end', JSON.stringify(angry.state), true],
      ['paused', 'by-tone', null, true],
    ]);
  });
});

describe('stored Cypher', () => {
  const put = (cypher, name = 'mine') => api.call('PUT', `/governance/${name}`, { cypher });

  test('is stored, listed, run with its parameters, and removed', async () => {
    const runs = [await start(), await api.answer(await start(), ANGRY)];
    box.write({
      'q.cypher':
        '\uFEFFMATCH (r:Run)-[:OF_SKILL]->(s) WHERE s.id IN $ids AND r.name = $name\r\nRETURN r.id AS id, r.started_at AS at ORDER BY r.position LIMIT $window',
    });
    expect((await box.aip('governance', 'mine', '--store', 'q.cypher', '--description', 'Runs')).code).toBe(0);
    expect((await api.get('/governance')).at(-1)).toMatchObject({ query: 'mine', description: 'Runs', builtin: false });
    expect(await api.get('/governance/mine?name=billing-support')).toEqual(
      runs.map(({ run_id }) => ({ id: run_id, at: expect.stringMatching(/^\d{4}.*Z$/) })),
    );
    expect(await api.get('/governance/mine?name=billing-support&limit=1')).toHaveLength(1);
    expect(await api.must('DELETE', '/governance/mine')).toEqual({ query: 'mine', removed: true });
    expect(kindOf(await api.call('GET', '/governance/mine'))).toBe('404 not_found');
  });

  test.each([
    'MATCH (r:Run) DELETE r',
    'CREATE INDEX FOR (r:Run) ON (r.x)',
    "LOAD CSV FROM 'file:///a.csv' AS row RETURN row",
    'CALL dbms.listConfig()',
    'MATCH (r RETURN',
  ])('%s is refused', async (cypher) => {
    expect(kindOf(await put(cypher))).toBe('422 invalid_query');
  });

  test('may search, and cannot take the name of a built-in query', async () => {
    const search = "CALL db.index.fulltext.queryNodes('aip_skill_text', 'refund') YIELD node RETURN node.name AS name";
    expect(kindOf(await put(search, 'cycles'))).toBe('422 invalid_query');
    await put(search);
    expect(await api.get('/governance/mine')).toEqual([{ name: 'billing-support' }]);
  });

  test('refuses by name an integer that it would round', async () => {
    await put('RETURN 9007199254740993 AS big');
    const { error } = (await api.call('GET', '/governance/mine')).body;
    expect(error).toMatchObject({ kind: 'query_failed', message: expect.stringContaining('"big"') });
  });

  test('cannot write even if it was changed behind the check', async () => {
    await put('RETURN 1');
    await testGraph().query("MATCH (q:GovernanceQuery) SET q.cypher = 'MATCH (n:Name) DETACH DELETE n'");
    expect(kindOf(await api.call('GET', '/governance/mine'))).toBe('422 query_failed');
    expect(await api.get('/catalog')).toHaveLength(1);
  });

  test('is stopped at its time limit', async () => {
    const endless =
      'UNWIND range(1, 100000000) AS a UNWIND range(1, 1000000) AS b MATCH (n:Step) WHERE n.order = a * b RETURN count(*)';
    await expect(new Neo4jCypher(testGraph(), 1).run(endless, {}, 1)).rejects.toMatchObject({
      kind: 'query_failed',
      message: expect.stringContaining('limit of 1 s'),
    });
  });
});

test('a store from a later release is refused', async () => {
  await testGraph().query('MATCH (s:Store) SET s.format = s.format + 1');
  const opening = await openStore(api.backend).catch((error) => error);
  await testGraph().query('MATCH (s:Store) SET s.format = s.format - 1');
  expect(opening.message).toContain('Upgrade aip');
});
