import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';
import { missingTools } from './scripts/neo4j/local.mjs';

const ONLY_NEO4J = ['lib/store/neo4j/**/*.test.ts', 'e2e/neo4j/**/*.test.ts'];
const BOTH_STORES = ['lib/store/*.contract.test.ts', 'e2e/api/**/*.test.ts'];

// Many tests start real processes, on machines that may be small and busy.
const timeouts = { testTimeout: 60_000, hookTimeout: 60_000 };

const missing = process.env.AIP_TEST_NEO4J_URI ? undefined : missingTools();
if (missing && process.env.CI === 'true') throw new Error(`The neo4j suite needs ${missing}, and CI may not skip it.`);
if (missing) console.warn(`Skipping the neo4j suite. To run it, install ${missing}.`);

const embedded = {
  name: 'embedded',
  include: ['{lib,components,e2e}/**/*.test.ts'],
  exclude: ONLY_NEO4J,
  maxWorkers: availableParallelism(),
  ...timeouts,
};
const neo4j = {
  name: 'neo4j',
  include: [...BOTH_STORES, ...ONLY_NEO4J],
  globalSetup: 'lib/store/testing/neo4j-setup.ts',
  // Neo4j Community has one database, which each test empties.
  fileParallelism: false,
  sequence: { groupOrder: 1 },
  ...timeouts,
};

export default defineConfig({
  test: { projects: [{ resolve: { tsconfigPaths: true }, test: embedded }, ...(missing ? [] : [{ test: neo4j }])] },
});
