// Every action, by every kind of caller, through every interface that offers it.
import { expect, test } from 'vitest';
import { ACTIONS } from '../../lib/protocol/access/authorize.ts';
import { SCOPES } from '../../lib/protocol/access/scopes.ts';
import { NEO4J } from '../../lib/store/testing/fresh-store.ts';
import { CLAIM, refund, withMetadata, YES } from '../support/approvals.ts';
import { machine } from '../support/machine.ts';
import { connect } from '../support/mcp.ts';
import { ANGRY, CALM, INPUT, triage } from '../support/procedures.ts';
import { callsTo, serve } from '../support/server.ts';

/** `starter` has the scope `run`, and started each run below. `run` did not. */
const CALLERS = {
  nobody: [],
  starter: ['run'],
  ...Object.fromEntries(SCOPES.map((scope) => [scope, [scope]])),
  'run+publish': ['run', 'publish'],
};
const STARTS = 'starter run run+publish';
const ANYONE = Object.keys(CALLERS).join(' ');
const POLL = { worker: 'w', host: 'h' };

const delegated = ({ starter }) => starter.start({ delegate: true });
const atScript = async (world) => world.starter.answer(await delegated(world), ANGRY);
async function failed(world) {
  const leased = await world.starter.must('POST', `/runs/${(await atScript(world)).run_id}/claim`, {});
  return world.starter.answer(leased, { error: 'script_failed' });
}

/** For each action: who may, what it is tried on, and how. `shows` is for one that filters a reply and refuses nothing. */
const TABLE = {
  'catalog.read': {
    allowed: 'starter read run work review publish run+publish',
    http: () => ['GET', '/catalog/demo'],
    sdk: (aip) => aip.info('demo'),
    cli: () => ['info', 'demo'],
    mcp: () => ['describe_procedure', { procedure: 'demo' }],
  },
  'catalog.change': {
    allowed: 'publish run+publish',
    http: (_, { pinned }) => ['POST', '/catalog/demo/pin', { revision: pinned }],
    sdk: (aip, _, { pinned }) => aip.pin('demo', pinned),
    cli: (_, { pinned }) => ['pin', 'demo', pinned],
  },
  'run.list': {
    allowed: 'starter read run work review run+publish',
    http: () => ['GET', '/runs'],
    sdk: (aip) => aip.runs(),
    cli: () => ['runs'],
  },
  'run.start': {
    allowed: STARTS,
    http: () => ['POST', '/runs', { name: 'demo', input: INPUT }],
    sdk: (aip) => aip.run('demo', INPUT),
    cli: () => ['run', 'demo', '-i', INPUT],
    mcp: () => ['start_run', { procedure: 'demo', input: INPUT }],
  },
  'run.startRevision': {
    allowed: 'run+publish',
    http: (_, { other }) => ['POST', '/runs', { name: other, input: INPUT }],
    sdk: (aip, _, { other }) => aip.run(other, INPUT),
    cli: (_, { other }) => ['run', other, '-i', INPUT],
    mcp: (_, { other }) => ['start_run', { procedure: other, input: INPUT }],
  },
  'run.read': {
    allowed: 'starter read work review',
    on: delegated,
    http: ({ run_id }) => ['GET', `/runs/${run_id}`],
    sdk: (aip, { run_id }) => aip.runRecord(run_id),
    cli: ({ run_id }) => ['runs', run_id],
    mcp: ({ run_id }) => ['get_run', { run_id }],
  },
  'run.answer': {
    allowed: 'starter review',
    on: delegated,
    http: ({ run_id, version }) => ['POST', `/runs/${run_id}/result`, { version, answer: CALM }],
    sdk: (aip, { run_id }) => aip.resume(run_id, CALM),
    cli: ({ run_id }) => ['resume', run_id, '-i', CALM],
    mcp: ({ run_id }) => ['resume_run', { run_id, step: 'triage', answer: CALM }],
  },
  'run.relayModel': {
    allowed: 'starter work review',
    on: delegated,
    http: ({ run_id, version }) => [
      'POST',
      `/runs/${run_id}/result`,
      { version, answer: CALM, attribution: { resolver: 'llm' } },
    ],
  },
  'run.approve': {
    allowed: 'review',
    on: ({ starter }) => starter.start({ name: 'refund', input: CLAIM }),
    http: ({ run_id, version }) => ['POST', `/runs/${run_id}/result`, { version, answer: YES }],
    sdk: (aip, { run_id }) => aip.resume(run_id, YES),
    cli: ({ run_id }) => ['resume', run_id, '-i', YES],
    mcp: ({ run_id }) => ['resume_run', { run_id, step: 'sign-off', answer: YES }],
  },
  'run.retry': {
    allowed: 'starter review',
    on: failed,
    http: ({ run_id, version }) => ['POST', `/runs/${run_id}/result`, { version }],
    sdk: (aip, { run_id }) => aip.resume(run_id),
    cli: ({ run_id }) => ['resume', run_id],
    mcp: ({ run_id }) => ['resume_run', { run_id }],
  },
  'run.cancel': {
    allowed: 'starter review',
    on: delegated,
    http: ({ run_id }) => ['POST', `/runs/${run_id}/cancel`, {}],
    sdk: (aip, { run_id }) => aip.cancel(run_id),
    cli: ({ run_id }) => ['cancel', run_id],
  },
  'run.execute': {
    allowed: 'starter work',
    on: atScript,
    http: ({ run_id }) => ['POST', `/runs/${run_id}/claim`, {}],
  },
  'worker.serveOwn': { allowed: 'starter run work run+publish', http: () => ['POST', '/workers/poll', POLL] },
  'worker.serveAll': { allowed: 'work', http: () => ['POST', '/workers/poll', { ...POLL, all: true }] },
  'worker.serveProcedure': {
    allowed: 'work',
    async on({ owner, starter }) {
      const { id } = await owner.publish(withMetadata(triage(), { 'aip-executor': 'worker' }));
      await owner.must('POST', '/catalog/demo/pin', { revision: id.split('@')[1] });
      return starter.answer(await starter.start(), ANGRY);
    },
    http: (_run, _world, scopes) => ['POST', '/workers/poll', { ...POLL, all: scopes.includes('work') }],
    shows: (jobs, { run_id }) => jobs.some((job) => job.run_id === run_id),
  },
  'worker.read': {
    allowed: 'starter read review',
    on: ({ starter }) => starter.must('POST', '/workers/poll', POLL),
    http: () => ['GET', '/workers'],
    shows: (workers) => workers.some(({ actor, all }) => actor.name === 'starter' && !all),
  },
  'governance.read': {
    allowed: 'read',
    http: () => ['GET', '/governance/traffic'],
    sdk: (aip) => aip.governance('traffic'),
    cli: () => ['governance', 'traffic'],
  },
  'replay.read': {
    allowed: 'read',
    http: () => ['GET', '/procedures/demo/replay'],
    sdk: (aip) => aip.replay('demo'),
    cli: () => ['replay', 'demo'],
  },
  'audit.read': {
    allowed: 'read',
    http: () => ['GET', '/audit/key'],
    sdk: (aip) => aip.audit.key(),
    cli: () => ['audit', 'key'],
  },
  'monitoring.read': { allowed: 'read', http: () => ['GET', '/due-work'] },
  'governance.store': {
    allowed: 'admin',
    http: () => ['PUT', '/governance/one', { cypher: 'RETURN 1' }],
    sdk: (aip) => aip.storeQuery('one', { cypher: 'RETURN 1' }),
  },
  'access.manage': {
    allowed: 'admin',
    http: () => ['GET', '/access/users'],
    sdk: (aip) => aip.access.users(),
    cli: () => ['user', 'list'],
  },
  'access.createLink': {
    allowed: ANYONE,
    inSession: '',
    http: () => ['POST', '/access/links', {}],
    sdk: (aip) => aip.access.signInLink(),
  },
};

/** Each gives `allowed`, `forbidden`, or whatever else went wrong. */
const verdict = (kind) => (kind === undefined || (kind === 'not_supported' && !NEO4J) ? 'allowed' : kind);
const overHttp = async (row, reply, run) => {
  const { body } = await reply;
  return body.error?.kind === undefined && row.shows?.(body, run) === false ? 'forbidden' : verdict(body.error?.kind);
};

/** How each interface is opened for a caller, and then asked. The console calls the API with a session. */
const INTERFACES = {
  api: async (caller) => (row, run, world) => overHttp(row, caller.call(...row.http(run, world, caller.scopes)), run),
  async console(caller, { owner }) {
    const code = (await caller.must('POST', '/access/links')).path.split('=')[1];
    const headers = { cookie: `aip.session=${await owner.service.sessions.redeemLink(code)}`, origin: owner.url };
    return (row, run, world) => {
      const [method, path, body] = row.http(run, world, caller.scopes);
      return overHttp(row, callsTo(owner.url).call(method, path, body, headers), run);
    };
  },
  async sdk(caller) {
    const { client } = machine(caller);
    return (row, run, world) =>
      row.sdk(client, run, world).then(
        () => 'allowed',
        ({ kind }) => verdict(kind),
      );
  },
  async cli(caller) {
    const box = machine(caller);
    return async (row, run, world) => {
      const { code, stdout, stderr } = await box.aip(...row.cli(run, world));
      if (code === 0) return 'allowed';
      return /needs the \\?"\w+\\?" scope|may not|"forbidden"/.test(stdout + stderr) ? 'forbidden' : stdout + stderr;
    };
  },
  async mcp(caller) {
    const { call } = await connect(machine(caller));
    return async (row, run, world) => {
      const { isError, kind, error } = await call(...row.mcp(run, world));
      return isError ? (kind ?? error) : 'allowed';
    };
  },
};

test('the table has every action', () => {
  expect(Object.keys(TABLE)).toEqual(ACTIONS);
});

test.each(Object.keys(INTERFACES))(
  'each action is for the same callers through the %s',
  { timeout: 180_000 },
  async (name) => {
    const owner = await serve();
    const [pinned, other] = [(await owner.publish()).revision, (await owner.publish(triage({ template: 'Newer' }))).id];
    await owner.must('POST', '/catalog/demo/pin', { revision: pinned });
    const withApproval = refund();
    await owner.publish({
      ...withApproval,
      'SKILL.md': withApproval['SKILL.md'].replace('name: demo', 'name: refund'),
    });
    const world = { owner, pinned, other };
    const callers = [];
    for (const [who, scopes] of Object.entries(CALLERS)) {
      world[who] = { ...(await owner.user(who, scopes)), scopes };
      callers.push([who, await INTERFACES[name](world[who], world)]);
    }

    const [found, expected] = [{}, {}];
    for (const [action, row] of Object.entries(TABLE).filter(
      ([, each]) => name === 'api' || name === 'console' || name in each,
    )) {
      const allowed = (name === 'console' ? (row.inSession ?? row.allowed) : row.allowed).split(' ');
      for (const [who, attempt] of callers) {
        found[`${action} by ${who}`] = await attempt(row, await row.on?.(world), world);
        expected[`${action} by ${who}`] = allowed.includes(who) ? 'allowed' : 'forbidden';
      }
    }
    expect(found).toEqual(expected);
  },
);

test('a list has exactly the runs that its caller may open', async () => {
  const owner = await serve();
  await owner.publish();
  const callers = [];
  for (const scopes of [['run'], ['work'], ['run', 'work'], ['read'], ['review']])
    callers.push(await owner.user(scopes.join('+'), scopes));
  const runs = [];
  for (const starter of [owner, callers[0], callers[2]])
    for (const delegate of [false, true]) runs.unshift((await starter.start({ delegate })).run_id);

  const sizes = [];
  for (const caller of callers) {
    const opened = await Promise.all(
      runs.map(async (id) => ((await caller.call('GET', `/runs/${id}`)).status === 200 ? [id] : [])),
    );
    expect((await caller.get('/runs')).map(({ run_id }) => run_id)).toEqual(opened.flat());
    sizes.push([opened.flat().length, (await caller.get('/runs?actor=owner')).length]);
  }
  expect(sizes).toEqual([
    [2, 0],
    [3, 1],
    [4, 1],
    [6, 2],
    [6, 2],
  ]);
});
