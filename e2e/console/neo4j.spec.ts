import startNeo4j from '../../lib/store/testing/neo4j-setup.ts';
import { missingTools } from '../../scripts/neo4j/local.mjs';
import { button, runBothMessages } from './support/journey.ts';
import { expect, expectAccessible, signIn, test } from './support/test.ts';

const missing = process.env.AIP_TEST_NEO4J_URI ? undefined : missingTools();
test.skip(Boolean(missing) && process.env.CI !== 'true', `Neo4j needs ${missing}.`);

let flags: string[];
let stop: () => Promise<void>;

test.beforeAll(async () => {
  stop = await startNeo4j({
    provide(_, { uri, user, password }) {
      flags = ['--backend', 'neo4j', '--uri', uri, '--user', user, '--password', password];
    },
  });
});
test.afterAll(() => stop?.());

test('on Neo4j, both billing messages run to their end, and stored Cypher finds them', async ({
  page,
  aip,
  expectedErrors,
}) => {
  await signIn(page, await aip.up(...flags));
  await runBothMessages(page);

  await page.getByRole('link', { name: 'Governance' }).click();
  await button(page, 'Store a query').click();
  await page.getByRole('textbox', { name: 'Name' }).fill('runs-by-name');
  const cypher = page.getByRole('textbox', { name: 'Cypher' });
  expectedErrors.push(/status of 422.*runs-by-name/);
  await cypher.fill('CREATE (n:Mark) RETURN n');
  await button(page, 'Store').click();
  await expect(page.getByRole('dialog').getByRole('alert')).toContainText(/read/);

  await cypher.fill('MATCH (r:Run) RETURN r.name AS name, count(r) AS runs');
  await button(page, 'Store').click();
  await expect(page.getByRole('table').getByRole('cell')).toHaveText(['billing-support', '2']);
  await expectAccessible(page);

  await button(page, 'Edit').click();
  await cypher.fill('MATCH (r:Run) RETURN 10 * count(r) AS tenfold');
  await button(page, 'Store').click();
  await expect(page.getByRole('table').getByRole('cell')).toHaveText(['20']);

  await button(page, 'Remove').click();
  await button(page.getByRole('dialog'), 'Remove').click();
  await page.waitForURL('**/governance');
  await expect(page.getByRole('link', { name: 'Runs by name' })).toHaveCount(0);
});
