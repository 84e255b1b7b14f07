import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import which from 'which';
import { packagePath } from '../../lib/host/package.ts';
import { machine } from '../support/machine.ts';
import { serve } from '../support/server.ts';

test.skipIf(!which.sync('curl', { nothrow: true }))(
  'the commands of docs/curl.md finish both of their runs',
  async () => {
    const server = await serve();
    const agent = await server.user('remote', ['run'], 'service');
    await machine(server).client.publish(packagePath('examples/billing-support'));
    machine(agent).launch(['worker']);

    const [, ...blocks] = [...readFileSync(packagePath('docs/curl.md'), 'utf8').matchAll(/```sh\n(.*?)```/gs)];
    // Where the page has its reader copy the run's id.
    const script = blocks
      .map(([, block]) =>
        block.replace(/^api \/runs .*/, (start) => `RUN=$(${start} | grep -o '"run_id":"[^"]*' | cut -c11-)`),
      )
      .join('');
    const env = { PATH: process.env.PATH, AIP: server.url, TOKEN: agent.token };
    const { stdout, stderr } = await promisify(execFile)('sh', ['-c', script], { env });

    expect(stderr).toBe('');
    expect(JSON.parse(stdout.trim().split('\n').at(-1)).history.map(({ step }) => step)).toContain('escalate');
    expect(await server.get('/runs')).toMatchObject([{ status: 'done' }, { status: 'done' }]);
  },
);
