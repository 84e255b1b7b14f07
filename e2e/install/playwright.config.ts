import { defineConfig } from '@playwright/test';
import base from '../../playwright.config.ts';

// Apart from `npm test`, because it installs from the registry.
export default defineConfig({
  ...base,
  testDir: '.',
  outputDir: '../../test-results',
  globalSetup: '../../scripts/chromium.mjs',
});
