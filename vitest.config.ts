import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['{lib,components,e2e}/**/*.test.ts'],
    // Many tests start real processes, on machines that may be small and busy.
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
});
