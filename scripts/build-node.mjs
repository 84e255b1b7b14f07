// Bundles the commands and the SDK into dist/lib, in chunks that load as they are needed.
import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { build } from 'esbuild';

rmSync('dist/lib', { recursive: true, force: true });
await build({
  entryPoints: {
    aip: 'lib/cli/aip.ts',
    'aip-spec': 'lib/cli/aip-spec.ts',
    'agent-step': 'lib/cli/agent-step.ts',
    index: 'lib/client/index.ts',
  },
  outdir: 'dist/lib',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  minifyWhitespace: true,
  minifySyntax: true,
  sourcemap: 'linked',
  sourcesContent: false,
  // These find files of their own at run time.
  external: ['@napi-rs/keyring', 'better-sqlite3', 'next', 'open', 'wasmoon'],
  // Bundled CommonJS packages still `require` Node's own modules.
  banner: { js: "const require = process.getBuiltinModule('node:module').createRequire(import.meta.url);" },
  logLevel: 'warning',
});

if (!process.argv.includes('--no-types')) {
  rmSync('dist/types', { recursive: true, force: true });
  execFileSync(process.execPath, ['node_modules/typescript/bin/tsc', '-p', 'tsconfig.sdk.json'], { stdio: 'inherit' });
}
