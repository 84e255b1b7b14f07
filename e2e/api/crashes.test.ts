import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { seeded } from '../../lib/cli/demo/scripted-model.ts';
import { freshBackend } from '../../lib/store/testing/fresh-store.ts';
import { damageIn, underLoad } from '../support/load.ts';
import { eventually, machine } from '../support/machine.ts';
import { callsTo, flagsOf, OWNER_TOKEN } from '../support/server.ts';

const KILLS = Number(process.env.AIP_TEST_KILLS ?? 3);

test(`a server killed ${KILLS} times under load loses no acknowledged call, and leaves none half applied`, {
  timeout: 60_000 + KILLS * 10_000,
}, async () => {
  const flags = Object.entries({ ...flagsOf(await freshBackend()), token: OWNER_TOKEN }).flatMap(([name, value]) => [
    `--${name}`,
    value,
  ]);
  const [box, random, acknowledged] = [machine(), seeded(11), []];
  for (let kill = 0; kill < KILLS; kill++) {
    const server = await box.serve('server', ...flags);
    const api = callsTo(server.url, OWNER_TOKEN);
    await api.publish();
    const load = underLoad(api);
    await eventually(() => expect(load.acknowledged.length).toBeGreaterThan(10));
    await sleep(random() * 100);
    server.child.kill('SIGKILL');
    await Promise.all([server.ended, load.stop()]);
    acknowledged.push(...load.acknowledged);
  }
  const api = callsTo((await box.serve('server', ...flags)).url, OWNER_TOKEN);
  expect(await damageIn(api, acknowledged)).toEqual([]);
});
