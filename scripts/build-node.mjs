// Bundles the commands and the SDK into dist/lib, in chunks that load as they are needed.
// They are CommonJS, so that lib/cli/launch.cjs can cache their compiled code.
import { execFileSync } from 'node:child_process';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { build } from 'rolldown';

const PROGRAMS = ['aip', 'aip-spec', 'agent-step'];

/** What a user installs beside us. Everything else is bundled, and so is a dev dependency. */
const EXTERNAL = ['@napi-rs/keyring', 'wasmoon'];

/** @type {import('rolldown').Plugin} */
const rawText = {
  name: 'raw-text',
  load: {
    filter: { id: /\?raw$/ },
    handler: (id) => ({ code: readFileSync(id.replace(/\?raw$/, ''), 'utf8'), moduleType: 'text' }),
  },
};

rmSync('dist/lib', { recursive: true, force: true });
const { output } = await build({
  input: { index: 'lib/client/index.ts', ...Object.fromEntries(PROGRAMS.map((name) => [name, `lib/cli/${name}.ts`])) },
  platform: 'node',
  preserveEntrySignatures: 'allow-extension',
  external: EXTERNAL,
  plugins: [rawText],
  transform: { target: 'node26' },
  output: {
    dir: 'dist/lib',
    format: 'cjs',
    strict: true,
    dynamicImportInCjs: false,
    entryFileNames: ({ name }) => (PROGRAMS.includes(name) ? '[name]-[hash].js' : '[name].js'),
    comments: { legal: true, annotation: false, jsdoc: false },
  },
});

writeFileSync('dist/lib/package.json', '{ "type": "commonjs" }\n');
const launcher = readFileSync('lib/cli/launch.cjs', 'utf8');
for (const chunk of output) {
  if (chunk.type !== 'chunk' || !chunk.isEntry || !PROGRAMS.includes(chunk.name)) continue;
  const program = `#!/usr/bin/env node\n${launcher}load('./${chunk.fileName}');\n`;
  writeFileSync(`dist/lib/${chunk.name}.js`, program, { mode: 0o755 });
}

if (!process.argv.includes('--no-types')) {
  rmSync('dist/types', { recursive: true, force: true });
  execFileSync(process.execPath, ['node_modules/typescript/bin/tsc', '-p', 'tsconfig.sdk.json'], { stdio: 'inherit' });
}
