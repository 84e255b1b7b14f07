import path from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { expect, expectAccessible, signIn, test } from './support/test.ts';

test('the Server page shows due work that fails, with why', async ({ aip, page }) => {
  const root = path.join(aip.home, 'store');
  await signIn(page, await aip.up('--root', root));
  await page.goto(`${aip.url}/console/server`);
  await expect(page.getByRole('heading', { name: 'Workers' })).toBeVisible();
  await expect(page.getByText('Overdue work')).toHaveCount(0);

  const { run_id } = await aip.start('billing-support', { message: 'Hello' });
  // As if a later release had moved the run on, and left work due.
  using database = new DatabaseSync(path.join(root, 'aip.sqlite'), { timeout: 10_000 });
  database.exec(
    `UPDATE entries SET header = replace(header, '"rules":2', '"rules":3'); UPDATE runs SET head = 'other'`,
  );
  database
    .prepare("INSERT INTO due_work VALUES (?, 'lapse', 1, '2020-01-01T00:00:00.000Z', 0, NULL, NULL)")
    .run(run_id);

  const table = page.getByRole('table', { name: 'Overdue work' });
  await expect(table.getByRole('row').filter({ hasText: run_id })).toContainText('Upgrade aip', { timeout: 15_000 });
  await expectAccessible(page);
});
