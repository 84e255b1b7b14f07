import { button } from './support/journey.ts';
import { ANYWHERE, expect, expectAccessible, signIn, test } from './support/test.ts';

/** Each screen, with something that it shows once the demo's data has come. */
const SCREENS = {
  '': 'expense-approval',
  '/catalog/incident-response?traffic=on&step=assess': 'Counts and mean waits',
  '/catalog/billing-support/revisions': 'Threshold of tone',
  '/run?name=expense-approval': 'choose-approvers',
  '/inbox': 'Timeline',
  '/runs': 'demo-agent',
  '/runs/RUN?step=assess': 'Gave',
  '/governance': 'found',
  '/governance/failing-scripts': 'Latest runs',
  '/governance/calibration': 'No evidence',
  '/catalog/billing-support/revisions?view=replay': 'Undetermined',
  '/server': 'demo-reviewer',
};
const SCREENS_WITH_MONACO = {
  '/editor/billing-support': 'trigger_when',
  '/catalog/billing-support/source': 'trigger_when',
  '/catalog/billing-support/revisions?view=files': 'hidden lines',
};

test('every screen is accessible in both themes and fits a phone, and only those with code load Monaco', async ({
  page,
  aip,
}) => {
  test.slow();
  await signIn(page, await aip.up('--demo'));
  const [{ run_id }] = await aip.call('/runs?name=incident-response&status=done');

  for (const [screen, shows] of Object.entries({ ...SCREENS, ...SCREENS_WITH_MONACO })) {
    await test.step(screen || '/', async () => {
      await page.setViewportSize({ width: 1440, height: 900 });
      await page.goto(`${aip.url}/console${screen.replace('RUN', run_id)}`);
      await expect(page.getByRole('main')).toContainText(shows);
      await expectAccessible(page);
      await expect.poll(() => page.evaluate(() => 'MonacoEnvironment' in self)).toBe(screen in SCREENS_WITH_MONACO);

      await page.setViewportSize({ width: 360, height: 740 });
      await expect.poll(() => page.getByRole('main').evaluate((main) => main.scrollWidth)).toBe(360);
      await expect(page.getByText('Demo data', { exact: true })).toBeInViewport({ ratio: 1 });
      await expect(button(page, /^Account: /)).toBeInViewport({ ratio: 1 });
      await expect(page.getByRole('navigation', { name: 'Sections' })).toBeInViewport({ ratio: 1 });
    });
  }
});

test('a chosen theme outlasts a reload, and ? lists the keys', ANYWHERE, async ({ page, aip }) => {
  await signIn(page, await aip.anyServerWith());
  await button(page, /^Account: /).click();
  await page.getByRole('menuitemradio', { name: 'Dark' }).click();
  await page.reload();
  await expect(page.locator('body')).toHaveCSS('background-color', 'rgb(13, 14, 18)');

  await expect(button(page, 'Publish')).toBeVisible();
  await page.keyboard.press('Shift+?');
  await expect(page.getByRole('dialog')).toContainText('Pick a choice');
  await expectAccessible(page);
});

test('what is missing, or cannot be fetched, says so', async ({ page, aip, expectedErrors }) => {
  expectedErrors.push(/status of 404/, /ERR_FAILED/);
  await aip.serve();
  await signIn(page, await aip.link());
  for (const [screen, says] of [
    ['/runs/0123456789abcdef', 'There is no run'],
    ['/catalog/nothing', 'The catalog has no procedure named "nothing"'],
    ['/governance/nothing', 'There is no such query'],
    ['/nothing', 'There is no such page'],
    ['/run', 'There is nothing to run yet'],
  ]) {
    await page.goto(`${aip.url}/console${screen}`);
    await expect(page.getByRole('main')).toContainText(says);
  }

  await page.route(`${aip.url}/runs`, (route) => route.abort());
  await page.goto(`${aip.url}/console/runs`);
  await button(page, 'Live').click();
  await expect(page.getByRole('main')).toContainText('The server cannot be reached.');
  await page.unrouteAll();
  await button(page, 'Try again').click();
  await expect(page.getByRole('heading', { name: 'No runs yet' })).toBeVisible();
});
