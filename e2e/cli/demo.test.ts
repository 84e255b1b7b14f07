import { existsSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { eventually, machine } from '../support/machine.ts';
import { callsTo } from '../support/server.ts';

test('aip up --demo fills a store of its own, so that every screen has something to show', async () => {
  const box = machine();
  const up = await box.serve('up', '--demo', '--no-open', '--token', 'demo');
  await eventually(() => expect(up.seen.stdout).toContain('/console/sign-in'));
  const api = callsTo(up.url, 'demo');

  expect((await api.get('/access/me')).demo).toBe(true);
  const runs = await api.get('/runs?limit=1000');
  expect(runs).toHaveLength(322);
  expect(runs.filter(({ awaiting }) => awaiting === 'approval').length).toBeGreaterThanOrEqual(2);
  expect(new Set(runs.map(({ status }) => status))).toEqual(new Set(['done', 'failed', 'cancelled', 'paused']));
  expect(new Set(runs.map(({ started_by }) => started_by.name))).toEqual(new Set(['demo-agent']));
  expect(runs.filter(({ updated_at }) => Date.parse(updated_at) > Date.now())).toEqual([]);
  expect((await api.get('/catalog'))[0].revisions).toHaveLength(2);
  for (const query of [
    'overridden-decisions',
    'approvals',
    'manual-decisions',
    'failing-scripts',
    'untaken-branches',
    'repeated-cycles',
  ]) {
    expect(await api.get(`/governance/${query}?window=1000`), query).not.toEqual([]);
  }
  expect(existsSync(path.join(box.home, '.local/share/aip/server'))).toBe(false);
});
