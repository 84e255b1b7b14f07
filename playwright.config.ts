import { availableParallelism } from 'node:os';
import { defineConfig } from '@playwright/test';
import { ANYWHERE, DEPLOYMENT } from './e2e/console/support/deployment.ts';
import { launchOptions } from './scripts/chromium.mjs';

export default defineConfig({
  testDir: 'e2e/console',
  testMatch: '*.spec.ts',
  globalSetup: './scripts/chromium.mjs',
  forbidOnly: Boolean(process.env.CI),
  grep: DEPLOYMENT && new RegExp(ANYWHERE.tag),
  // Every test starts a server of its own, unless they all share a deployment.
  workers: DEPLOYMENT ? 1 : Math.min(4, availableParallelism()),
  timeout: 120_000,
  expect: { timeout: 15_000 },
  reporter: 'list',
  use: {
    launchOptions: launchOptions(),
    viewport: { width: 1440, height: 900 },
    locale: 'en-GB',
    actionTimeout: 15_000,
    screenshot: 'only-on-failure',
  },
});
