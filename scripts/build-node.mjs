// Bundles the commands and the SDK into dist/lib, in chunks that load as they are needed.
// They are CommonJS, which Node starts sooner than ES modules, and which lib/cli/launch.cjs can cache.
import { execFileSync } from 'node:child_process';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { build } from 'rolldown';
import { parseSync, Visitor } from 'rolldown/utils';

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

/**
 * Gives one library a few lines in place of a module that is slow to load.
 * @param {string} library
 * @param {string} module
 * @param {string} code
 * @returns {import('rolldown').Plugin}
 */
const standIn = (library, module, code) => ({
  name: `${module} in ${library}`,
  resolveId: {
    filter: { id: new RegExp(`^${module}$`) },
    handler: (_, importer = '') => (importer.includes(path.normalize(library)) ? `\0stand-in/${module}` : null),
  },
  load: { filter: { id: new RegExp(`stand-in/${module}$`) }, handler: () => code },
});

const STAND_INS = [
  // The adapter asks of each request whether it came by HTTP/2, which we do not serve.
  standIn('@hono/node-server', 'node:http2', 'export class Http2ServerRequest {} export const constants = {};'),
  // It spawns only subcommands that are programs of their own, and we have none.
  standIn('node_modules/commander', 'node:child_process', 'module.exports = {};'),
];

/**
 * In Node 20, `{ ...a, b }` makes a new hidden class each time, which is seventeen times slower and fills the old heap.
 * `{ ...null, ...a, b }` means the same, and does not. It comes last, since the bundler would take the null out again.
 * @type {import('rolldown').Plugin}
 */
const quickSpreads = {
  name: 'quick-spreads',
  generateBundle(_, bundle) {
    for (const chunk of Object.values(bundle).filter((file) => file.type === 'chunk')) {
      const { code } = chunk;
      const cuts = [0];
      new Visitor({
        ObjectExpression({ properties: [first, second] }) {
          if (second && first?.type === 'SpreadElement') cuts.push(first.start);
        },
      }).visit(parseSync(chunk.fileName, code).program);
      cuts.sort((a, b) => a - b);
      chunk.code = cuts.map((cut, index) => code.slice(cut, cuts[index + 1])).join('...null, ');
    }
  },
};

/** Nearly every command loads these. Left to the bundler, what they import would be some thirty files to find and read. */
const ALWAYS_LOADED = { cli: 'lib/cli/aip.ts', sdk: 'lib/client/index.ts' };

/** @type {Map<string, Set<string>>} */
const closures = new Map();

/**
 * @param {string} id
 * @param {import('rolldown').ChunkingContext} context
 */
function chunkOf(id, context) {
  const loaders = Object.entries(ALWAYS_LOADED).filter(([, entry]) => {
    const closure = closures.get(entry) ?? new Set([path.resolve(entry)]);
    if (!closures.has(entry))
      for (const each of closure) for (const next of context.getModuleInfo(each)?.importedIds ?? []) closure.add(next);
    closures.set(entry, closure);
    return closure.has(id) && id !== path.resolve(entry);
  });
  return loaders.map(([name]) => name).join('-') || null;
}

rmSync('dist/lib', { recursive: true, force: true });
const { output } = await build({
  input: { index: 'lib/client/index.ts', ...Object.fromEntries(PROGRAMS.map((name) => [name, `lib/cli/${name}.ts`])) },
  platform: 'node',
  preserveEntrySignatures: 'allow-extension',
  external: EXTERNAL,
  plugins: [rawText, ...STAND_INS, quickSpreads],
  transform: { target: 'node26' },
  output: {
    dir: 'dist/lib',
    format: 'cjs',
    strict: true,
    codeSplitting: { groups: [{ name: chunkOf, debugName: 'always loaded', includeDependenciesRecursively: false }] },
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
