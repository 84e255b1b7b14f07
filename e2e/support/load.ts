import { findBreak } from '../../lib/engine/log/chain.ts';
import { sha256 } from '../../lib/format/testing/skills.ts';
import { QUERIES } from '../../lib/protocol/governance/governance.ts';
import { CALM, INPUT } from './procedures.ts';

/** Clients that take runs of `triage` to their end until stopped, keeping every reply that was acknowledged and every refusal's status. */
export function underLoad(api, clients = 8) {
  const seen = { acknowledged: [], refused: [] };
  let going = true;
  async function client() {
    while (going) {
      let last;
      for (const answer of [undefined, CALM, { reply: 'ok' }]) {
        const call = last ? api.tryAnswer(last, answer) : api.call('POST', '/runs', { name: 'demo', input: INPUT });
        const { status, body } = await call.catch(() => ({ status: 0 }));
        if (status === 0 || status >= 300) {
          seen.refused.push(status);
          await new Promise((resolve) => setTimeout(resolve, 50));
          break;
        }
        seen.acknowledged.push(body);
        last = body;
      }
    }
  }
  const ended = Promise.all(Array.from({ length: clients }, client));
  return {
    ...seen,
    async stop() {
      going = false;
      await ended;
    },
  };
}

async function everyRun(api) {
  const runs = [];
  for (let next = '/runs?limit=1000'; next; ) {
    const { body, headers } = await api.call('GET', next);
    for (const run of body) runs.push({ ...run, log: await api.get(`/runs/${run.run_id}/log?encoding=stored`) });
    next = /<(.*)>/.exec(headers.get('link'))?.[1];
  }
  return runs;
}

/** What is wrong with a store after `underLoad`: acknowledged calls that are gone, calls half applied, broken chains. */
export async function damageIn(api, acknowledged) {
  const runs = new Map((await everyRun(api)).map((run) => [run.run_id, run]));
  const lengths = { triage: 1, reply: 3, end: 5 };
  return [
    ...acknowledged
      .filter(({ run_id, version, head }) => runs.get(run_id)?.log[version - 1]?.hash !== head)
      .map(({ run_id }) => `lost ${run_id}`),
    ...[...runs.values()].filter(({ step, log }) => log.length !== lengths[step]).map(({ run_id }) => `half ${run_id}`),
    ...[...runs.values()]
      .filter((run) => findBreak({ ...run, id: run.run_id }, run.log, sha256) !== undefined)
      .map(({ run_id }) => `broken ${run_id}`),
  ];
}

/** All that the API shows of a store. */
export async function everythingIn(api) {
  const paths = [
    '/catalog',
    '/catalog/demo',
    '/catalog/demo/files/SKILL.md',
    '/access/users',
    '/access/tokens',
    '/access/log',
    ...Object.keys(QUERIES).map((query) => `/governance/${query}`),
  ];
  const shown = {
    runs: await everyRun(api),
    found: (await api.get('/catalog/search?q=tests')).map(({ revision }) => revision),
  };
  for (const path of paths) shown[path] = await api.get(path);
  return shown;
}
