import { ANGRY, button, CALM, choose, openStep, region, UNSURE } from './support/journey.ts';
import { billing, everyType, flaky } from './support/skills.ts';
import { ANYWHERE, expect, expectAccessible, signIn, test } from './support/test.ts';

const MARKUP = '<img src=x onerror=alert(1)> ![x](/x.png) [link](/console) 日本語 🎉';

test(
  'forms read every type exactly: false, 0 and "" are answers, and text stays text',
  ANYWHERE,
  async ({ page, aip }) => {
    await signIn(page, await aip.anyServerWith(everyType()));
    const newest = async () => (await aip.call('/runs?name=e2e-every-type'))[0]?.run_id;
    const before = await newest();
    await page.getByRole('navigation').getByRole('link', { name: 'Run' }).click();
    await page.getByRole('combobox', { name: 'Procedure' }).selectOption('e2e-every-type');
    const fill = (name: string, text: string) => page.getByRole('textbox', { name }).fill(text);

    await fill('note', MARKUP);
    await fill('count', '9007199254740993');
    await fill('price', '1,5');
    await fill('extra', '{"id": 9007199254740993}');
    await fill('tags', '[]');
    await button(page, 'Start run').click();
    await expect(page.getByRole('main').getByRole('alert')).toHaveText([
      /^count must be under 2\^53/,
      /^price must be a number/,
      'Choose an answer for urgent.',
      /^extra has an integer past 2\^53 at "id"/,
    ]);
    await expect(page.getByRole('textbox', { name: 'count' })).toBeFocused();
    await expectAccessible(page);
    expect(await newest()).toBe(before);

    await fill('count', '0');
    await fill('price', '1.5');
    await choose(page, 'urgent', 'No');
    await fill('extra', '{"id": null}');
    await button(page, 'Start run').click();
    await expect(region(page, 'Current step')).toContainText(`The note says: ${MARKUP}`);
    await expect(region(page, 'Current step').locator('img, a')).toHaveCount(0);

    await choose(page, 'flag', 'No');
    await fill('amount', '0');
    await button(page, 'Finish the task').click();
    await expect(page.getByRole('heading', { name: 'Result' })).toBeVisible();
    const input = { note: MARKUP, count: 0, price: 1.5, urgent: false, extra: { id: null }, tags: [] };
    const stateOfNewest = async () => (await aip.call(`/runs/${await newest()}`)).state;
    expect(await stateOfNewest()).toEqual({ ...input, flag: false, amount: 0, remark: '' });

    await page.getByRole('link', { name: 'Run again' }).click();
    await button(page, 'Start run').click();
    await expect.poll(stateOfNewest).toEqual(input);
  },
);

test(
  "a review shows the model's odds and the threshold; an override leads to a task with its references",
  ANYWHERE,
  async ({ page, aip }) => {
    await signIn(page, await aip.anyServerWith(billing()));
    const { run_id } = await aip.answer(await aip.start('e2e-billing-support', { message: CALM }), ...UNSURE);
    await page.goto(`${aip.url}/console/runs/${run_id}`);
    const current = region(page, 'Current step');
    await expect(current).toContainText('test-model was not sure enough of tone.');
    await expect(current).toContainText('54% confidentthreshold 60%');
    await expect(page.getByRole('radiogroup', { name: 'tone' })).toContainText(/angry.*46%.*calm.*Model54%/);
    await expect(button(page, "Accept the model's answers")).toBeVisible();

    await choose(page, 'billing', 'No');
    await button(page, 'Override 1 answer').click();
    await expect(button(region(page, 'Graph'), 'reply, Task, paused')).toHaveAttribute('aria-current', 'step');
    await button(page, /special-cases\.md/).click();
    await expect(current).toContainText(billing()['references/special-cases.md'].split('\n')[0]);
    const triage = await openStep(page, 'triage');
    await expect(triage).toContainText('billing true98% confidentthreshold 65%Overridden');
    await expect(triage).toContainText(`Reviewed by${(await aip.call('/access/me')).actor.name}`);
    await expectAccessible(page);
    expect((await aip.call(`/runs/${run_id}`)).history[0]).toMatchObject({
      result: { answers: { billing: false, tone: 'calm' } },
      attribution: { reviewed: true, proposed: UNSURE[0] },
    });
  },
);

test('a script waits for a worker, fails with its stderr, and can be retried or cancelled', async ({ page, aip }) => {
  await aip.serve();
  await aip.publish(flaky());
  await signIn(page, await aip.link());
  const runs = [await aip.start('flaky', { complaint: MARKUP }), await aip.start('flaky', { complaint: 'declined' })];
  await page.goto(`${aip.url}/console/runs/${runs[0].run_id}`);
  const current = region(page, 'Current step');

  const command = await current.getByText(/^aip worker/).innerText();
  expect(command).toBe(`aip worker --server ${aip.url}`);
  aip.command(...command.split(' ').slice(1));
  await expect(current).toContainText('exit code 3');
  await expect(current.locator('pre')).toHaveText(MARKUP);
  await expectAccessible(page);
  await button(page, 'Retry').click();
  await expect(current).toContainText('chargedtrue');
  await expect(page.getByRole('listitem', { name: 'charge' })).toHaveText([/failed/, /charged: true/]);
  await expect(region(page, 'Timeline')).toContainText(/Waiting [1-9].*Working [1-9]/);

  await page.goto(`${aip.url}/console/runs/${runs[1].run_id}`);
  await button(current, 'Cancel run').click();
  await page.getByLabel('Reason').fill('paid by hand');
  await button(page, 'Cancel the run').click();
  await expect(current).toContainText('owner cancelled the run: paid by hand');
  await expect(button(page, 'Retry')).toHaveCount(0);
});

test('a start whose reply was lost is not made twice', async ({ page, aip, expectedErrors }) => {
  await signIn(page, await aip.up());
  await page.goto(`${aip.url}/console/run?name=billing-support`);
  expectedErrors.push(/ERR_CONNECTION_RESET/);
  await page.route(
    `${aip.url}/runs`,
    (route) =>
      route
        .fetch({ headers: { ...route.request().headers(), origin: aip.url } })
        .then(() => route.abort('connectionreset')),
    { times: 1 },
  );
  await page.getByRole('textbox', { name: 'message' }).fill(CALM);
  await button(page, 'Start run').click();
  await expect(page.getByText('The server cannot be reached.')).toBeVisible();
  const [started] = await aip.call('/runs');

  await button(page, 'Start run').click();
  await page.waitForURL(`**/runs/${started.run_id}`);
  expect(await aip.call('/runs')).toHaveLength(1);
});

test('the page follows a run through another server, and catches up after its own was down', async ({
  page,
  aip,
  expectedErrors,
}) => {
  const shown = await aip.serve();
  await aip.publish(billing());
  await signIn(page, await aip.link());
  const started = await aip.start('billing-support', { message: ANGRY });
  await page.goto(`${shown.url}/console/runs/${started.run_id}`);
  await expect(button(page, 'Answer')).toBeVisible();

  aip.url = (await aip.serve()).url;
  const task = await aip.answer(started, { billing: true, tone: 'calm' });
  await expect(button(page, 'Finish the task')).toBeVisible();

  expectedErrors.push(/net::ERR_/);
  await shown.stop();
  await expect(button(page, 'Reconnecting')).toBeVisible();
  await aip.command('resume', task.run_id, '--input', '{"reply": "Done elsewhere"}').printed(/"done": ?true/);
  await aip.serve('--port', new URL(shown.url).port);
  await expect(page.getByRole('heading', { name: 'Result' })).toBeVisible();
  await expect(region(page, 'Timeline').getByRole('listitem')).toHaveText([/^triage/, /^by-tone/, /^reply/, /^end/]);
  await expect(button(page, 'Live')).toBeVisible();
});

test("a fork's timeline shows what it inherited, and who did it", async ({ page, aip }) => {
  await signIn(page, await aip.up());
  const reviewer = await aip.user('reviewer', ['review']);
  const { run_id } = await aip.answer(
    await aip.start('billing-support', { message: CALM }),
    UNSURE[0],
    undefined,
    reviewer,
  );
  const fork = await aip.call(`/runs/${run_id}/fork`, { at: 'reply' });
  await page.goto(`${aip.url}/console/runs/${fork.run_id}`);
  await expect(region(page, 'Timeline').getByRole('listitem')).toHaveText([
    /reviewerinherited$/,
    /inherited$/,
    /^replywaiting/,
  ]);
});

test("fetching a run's every address, as a link preview does, changes nothing", ANYWHERE, async ({ page, aip }) => {
  await signIn(page, await aip.anyServerWith(billing()));
  const { run_id } = await aip.answer(await aip.start('e2e-billing-support', { message: CALM }), ...UNSURE);
  const log = await aip.call(`/runs/${run_id}/log`);
  await page.goto(`${aip.url}/console/runs/${run_id}`);
  await expect(button(page, "Accept the model's answers")).toBeVisible();

  const { paths } = await aip.call('/openapi.json');
  const routes = Object.keys(paths).filter((route) => route.startsWith('/runs/{'));
  expect(routes.length).toBeGreaterThan(5);
  const linked = await page.locator('a[href^="/"]').evaluateAll((all) => all.map((link) => link.getAttribute('href')));
  for (const address of new Set([`/console/runs/${run_id}`, ...routes, ...linked])) {
    const url = aip.url + address.replace(/\{\w+\}/, run_id);
    for (const method of ['GET', 'HEAD'])
      expect((await page.request.fetch(url, { method })).status()).toBeLessThan(500);
  }
  expect(await aip.call(`/runs/${run_id}/log`)).toEqual(log);
});

test('a long input is fetched with the step that is opened, and not with each', async ({ aip, page }) => {
  await signIn(page, await aip.up());
  const message = `Needle ${'hay '.repeat(10_000)}`;
  const { run_id } = await aip.answer(await aip.start('billing-support', { message }), { billing: true, tone: 'calm' });
  const log = page.waitForResponse(/\/log\?detail=brief/);
  await page.goto(`${aip.url}/console/runs/${run_id}`);
  expect((await (await log).text()).match(/Needle/g)).toHaveLength(1);
  const row = page.getByRole('listitem').filter({ hasText: 'triage' }).first();
  await row.getByRole('button').first().click();
  await expect(row).toContainText('Needle hay');
});
