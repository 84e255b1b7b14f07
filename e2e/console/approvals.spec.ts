import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { decision, end, NOUL } from '../../lib/format/testing/skills.ts';
import { CLAIM, refund, withMetadata, YES } from '../support/approvals.ts';
import { mcpOn } from '../support/mcp-client.ts';
import { nodeSkill } from '../support/procedures.ts';
import { button, choose, openStep, region } from './support/journey.ts';
import { expect, expectAccessible, signIn, test } from './support/test.ts';

const MODEL = { resolver: 'llm', model: 'm', confidence: { approved: 1 } };
const EVERY_SCOPE = ['read', 'run', 'work', 'review', 'publish', 'admin'];

const mcpAs = (aip, token) => mcpOn({ cwd: aip.home, env: { HOME: aip.home, AIP_SERVER: aip.url, AIP_TOKEN: token } });
const outcomeOf = async (program) => JSON.parse(await program.printed(/^\{.*\}(?=\n)/m));

test.beforeEach(async ({ aip }) => {
  await aip.serve();
  await aip.publish(refund());
});

test('nobody but a second person answers an approval, by any surface', async ({ page, aip, expectedErrors }) => {
  expectedErrors.push(/status of 40[13]/);
  const tokenOf = async (principal) => (await aip.call('/access/tokens', { principal })).token;
  const [starter, reviewer] = [
    await aip.user('starter', ['run', 'review']),
    await aip.user('reviewer', ['run', 'review']),
  ];
  const leaver = await aip.user('leaver', ['review']);
  await aip.call('/access/users', { name: 'robot', kind: 'service', scopes: EVERY_SCOPE });
  const start = () => aip.call('/runs', { name: 'demo', input: CLAIM }, starter);
  const [run, approved] = [await start(), await start()];
  await aip.answer(approved, YES, undefined, reviewer);

  const answering = (attribution?) => ({
    route: `/runs/${run.run_id}/result`,
    body: { version: run.version, answer: YES, attribution },
    // A command or a tool has no way to send an attribution.
    cli: !attribution && ['resume', run.run_id, '-i', JSON.stringify(YES)],
    mcp: !attribution && { run_id: run.run_id, answer: YES },
  });
  const forking = {
    route: `/runs/${approved.run_id}/fork`,
    body: { at: 'pay' },
    cli: ['fork', approved.run_id, '--at', 'pay'],
    mcp: false,
  };
  const cases = [
    ['the starter', starter, answering()],
    ['a token that the starter owns', await tokenOf('starter'), answering()],
    ['a service with every scope', await tokenOf('robot'), answering()],
    ['a user without review', await aip.user('bystander', ['read', 'run', 'work']), answering()],
    ["a model's attribution", reviewer, answering(MODEL)],
    ['reviewed: true', reviewer, answering({ ...MODEL, reviewed: true, proposed: YES })],
    ['reviewed: true, with no model', reviewer, answering({ resolver: 'manual', reviewed: true })],
    ['a fork', reviewer, forking],
    ['a disabled reviewer', leaver, answering(), 'invalid_token'],
  ];

  for (const [who, token, { route, body, cli, mcp }, kind = 'forbidden'] of cases) {
    await signIn(page, await aip.link(token));
    await page.goto(`${aip.url}/console/runs/${run.run_id}`);
    await expect(region(page, 'Current step')).toContainText('What starter asks to have approved');
    await expect(button(page, 'Record my answer'), who).toHaveCount([reviewer, leaver].includes(token) ? 1 : 0);
    // A page with no script of ours, which a session's end does not send elsewhere.
    await page.goto(`${aip.url}/healthz`);
    if (token === leaver) await aip.call('/access/users/leaver/disable', {});

    const request = { method: 'POST', body: JSON.stringify(body) };
    const byApi = await fetch(aip.url + route, { ...request, headers: { authorization: `Bearer ${token}` } });
    const kinds = [
      (await byApi.json()).error?.kind,
      await page.evaluate(async (sent) => (await (await fetch(sent.route, sent)).json()).error?.kind, {
        ...request,
        route,
      }),
    ];
    if (cli) kinds.push((await outcomeOf(aip.commandAs(token, ...cli))).kind);
    if (mcp) {
      const { client, call } = await mcpAs(aip, token);
      kinds.push((await call('resume_run', mcp)).kind);
      await client.close();
    }
    expect(new Set(kinds), who).toEqual(new Set([kind]));
  }
  expect(await aip.call(`/runs/${run.run_id}`)).toMatchObject({ version: run.version, awaiting: 'approval' });
  expect(await aip.call('/runs')).toHaveLength(2);
});

test("an agent's run waits, a second person approves, and the payment is made once", async ({ page, aip }) => {
  await aip.call('/access/users', { name: 'agent', kind: 'service', scopes: ['run'] });
  const { token } = await aip.call('/access/tokens', { principal: 'agent' });
  await aip.answer(await aip.start('demo', { amount: 1 }, token), { approved: false });

  const { client, call, follow } = await mcpAs(aip, token);
  const waiting = await call('start_run', { procedure: 'demo', input: CLAIM });
  expect(waiting.next).toMatchObject({ tool: 'get_run', arguments: { wait: true } });
  const polled = follow(waiting, {});
  const resumers = [1, 2].map(() => outcomeOf(aip.commandAs(token, 'resume', waiting.run_id, '--wait')));

  await signIn(page, await aip.link(await aip.user('approver', ['read', 'review'])));
  await page.getByRole('link', { name: 'Inbox' }).click();
  await expect(region(page, 'Waiting').getByRole('listitem')).toHaveText([/Approval/, /Task/]);
  await expect(region(page, 'Current step')).toContainText('What agent asks to have approvedamount900');
  await expectAccessible(page);
  await choose(page, 'approved', 'Yes');
  await page.getByLabel('Comment').fill('=Seen the invoice');
  await button(page, 'Record my answer').click();

  expect(await Promise.all(resumers)).toMatchObject([{ step: 'tell' }, { step: 'tell' }]);
  expect((await polled).approval).toBeUndefined();
  await client.close();
  expect(readFileSync(path.join(aip.home, 'marks'), 'utf8').trim().split('\n')).toHaveLength(1);

  await page.goto(`${aip.url}/console/runs/${waiting.run_id}`);
  await expect(await openStep(page, 'sign-off')).toContainText('ApproverapproverComment=Seen the invoice');
  await page.goto(`${aip.url}/console/governance/approvals`);
  await expect(page.getByRole('row', { name: 'Seen the invoice' })).toContainText('agentapprover');
  await expect(page.getByRole('cell', { name: 'approved true' })).toBeVisible();
  await button(page, 'Show the 1 value').first().click();
  await expect(page.getByRole('dialog')).toHaveText('amount900');
  await page.keyboard.press('Escape');
  const [download] = await Promise.all([page.waitForEvent('download'), button(page, /CSV/).click()]);
  expect(readFileSync(await download.path(), 'utf8')).toContain(`"'=Seen the invoice"`);
});

test('an approver sees all of a long request, and is told when a fork repeats it', async ({ page, aip }) => {
  const inputs = { items: 'list[*]' };
  const steps = [decision('sign-off', inputs, { approved: NOUL }, 'end'), end({ approved: 'boolean' })];
  await aip.publish(withMetadata(nodeSkill(steps), { 'aip-approvals': 'sign-off' }));
  const items = Array.from({ length: 30 }, (_, index) => ({ line: index, amount: 100 }));
  const run = await aip.start('demo', { items });
  await aip.answer(run, YES, undefined, await aip.user('first', ['review']));
  await aip.call(`/runs/${run.run_id}/fork`, { at: 'sign-off' });

  await signIn(page, await aip.link(await aip.user('second', ['review'])));
  await page.goto(`${aip.url}/console/inbox`);
  const card = region(page, 'Current step');
  await expect(card.getByRole('status')).toContainText('where first has already answered it');
  const list = card.getByText('{ "line": 29, "amount": 100 }');
  expect(await list.evaluate((box) => box.scrollHeight - box.clientHeight)).toBe(0);
  await expectAccessible(page);
});

test('the graph marks an approval, and a change that removes one says so first', async ({ page, aip }) => {
  await signIn(page, await aip.link());
  await page.goto(`${aip.url}/console/catalog/demo`);
  await expect(button(page, /^sign-off, Approval/)).toBeVisible();
  await expect(page.getByRole('main')).toContainText('A second person must answersign-off');
  const folder = path.join(aip.home, 'demo');
  for (const [file, text] of Object.entries(refund({}))) {
    mkdirSync(path.dirname(path.join(folder, file)), { recursive: true });
    writeFileSync(path.join(folder, file), text);
  }
  await page.goto(`${aip.url}/console`);
  await button(page, 'Publish').click();
  await page.getByLabel("Drop a skill's folder").setInputFiles(folder);
  const warning = page.getByRole('alert').filter({ hasText: 'This removes the approval at sign-off' });
  await expect(warning).toBeVisible();
  await page.goto(`${aip.url}/console/catalog/demo/revisions`);
  await expect(warning).toBeVisible();
  await expectAccessible(page);
  await page.goto(`${aip.url}/console/catalog/demo/revisions?view=files`);
  await expect(warning).toBeVisible();
});
