import path from 'node:path';
import { example } from './support/aip.ts';
import { runBothMessages } from './support/journey.ts';
import { expect, signIn, test } from './support/test.ts';

test('the link that `aip up` prints leads to both billing messages run to their end', async ({ page, aip }) => {
  await signIn(page, await aip.up());
  await runBothMessages(page);
  expect(await aip.call('/runs')).toMatchObject([{ status: 'done' }, { status: 'done' }]);
});

test('the same journey works through `next start`', async ({ page, aip }) => {
  const next = aip.node([path.resolve('scripts/next.mjs'), 'start', process.cwd(), '-p', '0', '-H', '127.0.0.1']);
  aip.url = await next.printed(/http:\/\/127\.0\.0\.1:\d+(?=\s)/);
  await aip.publish(example('billing-support'));
  aip.command('worker');
  await signIn(page, await aip.link());
  await runBothMessages(page);
});
