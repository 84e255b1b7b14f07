import { AxeBuilder } from '@axe-core/playwright';
import { test as base, expect, type Page } from '@playwright/test';
import { Aip } from './aip.ts';
import { DEPLOYMENT } from './deployment.ts';

const OWN_HOSTS = ['localhost', '127.0.0.1', '', DEPLOYMENT && new URL(DEPLOYMENT.url).hostname];

interface Fixtures {
  aip: Aip;
  /** Chromium logs every failed request. A test that provokes one adds a pattern for it here. */
  expectedErrors: RegExp[];
}

export const test = base.extend<Fixtures>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  async aip({}, use) {
    const aip = new Aip();
    await use(aip);
    await aip.close();
  },
  // Every test fails on an error or warning in the browser's console, and on a request to another host.
  expectedErrors: [
    async ({ context, aip: _outlivesThePages }, use) => {
      const expected: RegExp[] = [];
      const complaints: string[] = [];
      context.on('weberror', (error) => complaints.push(String(error.error().stack)));
      context.on('console', (message) => {
        if (['error', 'warning'].includes(message.type()))
          complaints.push(`${message.text()} ${message.location().url}`);
      });
      context.on('request', (request) => {
        if (!OWN_HOSTS.includes(new URL(request.url()).hostname)) complaints.push(request.url());
      });
      await use(expected);
      expect(complaints.filter((text) => !expected.some((pattern) => pattern.test(text)))).toEqual([]);
    },
    { auto: true },
  ],
});

export { ANYWHERE } from './deployment.ts';
export { expect };

export async function signIn(page: Page, link: string): Promise<void> {
  await page.goto(link);
  await page.waitForURL('**/console');
}

/** In both themes, once the page has loaded. */
export async function expectAccessible(page: Page): Promise<void> {
  await expect(page.getByRole('status', { name: 'Loading' })).toHaveCount(0);
  for (const colorScheme of ['dark', 'light'] as const) {
    await page.emulateMedia({ colorScheme });
    const axe = new AxeBuilder({ page }).setLegacyMode();
    const { violations } = await (colorScheme === 'dark' ? axe.withRules('color-contrast') : axe).analyze();
    const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
    expect(
      serious.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`)),
    ).toEqual([]);
  }
}
