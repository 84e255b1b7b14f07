import { expectPublicFiles } from './support/public-files.ts';
import { expect, test } from './support/test.ts';

test('the icons, the manifest and robots.txt need no token, and pages link to them', async ({ page, aip }) => {
  await aip.up();
  await expectPublicFiles(aip.url);

  await page.goto(`${aip.url}/console/sign-in`);
  for (const [rel, href] of [
    ['icon', '/favicon.ico'],
    ['icon', '/icon.svg'],
    ['apple-touch-icon', '/apple-touch-icon.png'],
    ['manifest', '/manifest.webmanifest'],
  ])
    await expect(page.locator(`link[rel="${rel}"][href="${href}"]`)).toBeAttached();

  const browser = await page.context().newCDPSession(page);
  const { errors, data = '' } = await browser.send('Page.getAppManifest');
  expect(errors).toEqual([]);
  for (const { src } of JSON.parse(data).icons) expect((await fetch(aip.url + src)).status).toBe(200);
});
