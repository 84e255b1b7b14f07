import { defineConfig } from '@playwright/test';
import { launchOptions } from './scripts/chromium.mjs';

export default defineConfig({
  testDir: 'e2e/console',
  testMatch: '*.spec.ts',
  globalSetup: './scripts/chromium.mjs',
  forbidOnly: Boolean(process.env.CI),
  // Every test starts a server of its own, on machines that may be small and busy.
  workers: 1,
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
