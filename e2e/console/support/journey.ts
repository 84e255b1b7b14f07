import type { Locator, Page } from '@playwright/test';
import { expect } from './test.ts';

export const ANGRY = 'I was charged twice this month and I am furious, fix it or I cancel';
export const CALM = 'Hi, could you tell me whether my March invoice was a duplicate?';

/** A model's answer to `triage` whose tone falls under its threshold. */
export const UNSURE = [
  { billing: true, tone: 'calm' },
  {
    resolver: 'llm',
    model: 'test-model',
    confidence: { billing: 0.98, tone: 0.54 },
    probabilities: { tone: { calm: 0.54, angry: 0.46 } },
  },
] as const;

export const region = (page: Page, name: string): Locator => page.getByRole('region', { name, exact: true });
export const button = (within: Page | Locator, name: string | RegExp): Locator =>
  within.getByRole('button', { name, exact: true });

export const choose = (page: Page, question: string, answer: string): Promise<void> =>
  page.getByRole('radiogroup', { name: question }).getByRole('radio', { name: answer }).check();

/** Opens a step of the timeline, and gives its row. */
export async function openStep(page: Page, step: string): Promise<Locator> {
  const row = page.getByRole('region', { name: 'Timeline' }).getByRole('listitem', { name: step, exact: true }).last();
  await row.getByRole('button').first().click();
  return row;
}

async function triage(page: Page, name: string, message: string, tone: string): Promise<void> {
  await page.getByRole('link', { name: 'Catalog' }).click();
  await page.getByRole('searchbox').fill(name);
  await page.waitForURL(`**/console?q=${name}`);
  await page.getByRole('article', { name, exact: true }).getByRole('link', { name: 'Run', exact: true }).click();
  await page.getByRole('textbox', { name: 'message' }).fill(message);
  await page.getByRole('button', { name: 'Start run' }).click();
  await choose(page, 'billing', 'Yes');
  await choose(page, 'tone', tone);
  await page.getByRole('button', { name: 'Answer', exact: true }).click();
}

/** An angry message ends in a ticket, filed by the worker. A calm one ends with a reply, typed on the page. */
export async function runBothMessages(page: Page, name = 'billing-support'): Promise<void> {
  const result = page.getByRole('heading', { name: 'Result' });

  await triage(page, name, ANGRY, 'angry');
  await expect(result).toBeVisible();
  await expect(await openStep(page, 'escalate')).toContainText(/Gaveticket_id\d{6}queuetier2/);

  await triage(page, name, CALM, 'calm');
  await expect(page.getByRole('region', { name: 'Current step' })).toContainText('Duplicate charge');
  await page.getByRole('textbox', { name: 'reply' }).fill('It was, and all of it comes back.');
  await page.getByRole('button', { name: 'Finish the task' }).click();
  await expect(result).toBeVisible();
  await expect(await openStep(page, 'reply')).toContainText('GavereplyIt was, and all of it comes back.');
}
