import type { Page } from '@playwright/test';
import { expect } from './test.ts';

export const ANGRY = 'I was charged twice this month and I am furious, fix it or I cancel';
export const CALM = 'Hi, could you tell me whether my March invoice was a duplicate?';

export const choose = (page: Page, question: string, answer: string): Promise<void> =>
  page.getByRole('radiogroup', { name: question }).getByRole('radio', { name: answer }).check();

async function triage(page: Page, message: string, tone: string): Promise<void> {
  await page.getByRole('link', { name: 'Catalog' }).click();
  await page.getByRole('article', { name: 'billing-support' }).getByRole('link', { name: 'Run', exact: true }).click();
  await page.getByRole('textbox', { name: 'message' }).fill(message);
  await page.getByRole('button', { name: 'Start run' }).click();
  await choose(page, 'billing', 'Yes');
  await choose(page, 'tone', tone);
  await page.getByRole('button', { name: 'Answer', exact: true }).click();
}

/** An angry message ends in a ticket, filed by the worker. A calm one ends with a reply, typed on the page. */
export async function runBothMessages(page: Page): Promise<void> {
  const result = page.getByRole('heading', { name: 'Result' });

  await triage(page, ANGRY, 'angry');
  await expect(result).toBeVisible();
  await expect(page.getByText('tier2', { exact: true })).toBeVisible();

  await triage(page, CALM, 'calm');
  await expect(page.getByRole('region', { name: 'Current step' })).toContainText('Duplicate charge');
  await page.getByRole('textbox', { name: 'reply' }).fill('It was, and all of it comes back.');
  await page.getByRole('button', { name: 'Finish the task' }).click();
  await expect(result).toBeVisible();
  await expect(page.getByText('It was, and all of it comes back.')).toBeVisible();
}
