// Installs and builds whatever is missing or out of date, so that `npm start` and `npm test` need nothing first.
// It runs before any package is installed, and so uses only Node. With --package, it readies what npm is to pack.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';

/** @param {string[]} places files and folders */
function fingerprint(places) {
  const hash = createHash('sha256');
  for (const place of places.filter(existsSync)) {
    const inside = statSync(place).isDirectory() ? readdirSync(place, { recursive: true, encoding: 'utf8' }) : [''];
    for (const file of inside.map((name) => path.join(place, name)).sort()) {
      if (statSync(file).isFile() && !/\.test\.ts$|[/\\]testing[/\\]/.test(file))
        hash.update(file).update(readFileSync(file));
    }
  }
  return hash.digest('hex');
}

/**
 * @param {string} doing
 * @param {string} command
 */
function run(doing, command) {
  console.error(`${doing}…`);
  // npm hands its flags down, and `npm install --global` or `npm pack --dry-run` must not change what is done here.
  const flags = { npm_config_global: 'false', npm_config_location: 'project', npm_config_dry_run: 'false' };
  const env = { ...process.env, ...flags, NEXT_TELEMETRY_DISABLED: '1' };
  const { status } = spawnSync(command, { shell: true, stdio: ['ignore', 2, 2], env });
  if (status !== 0) process.exit(status ?? 1);
}

/**
 * @param {string} doing
 * @param {string} command
 * @param {string} stamp holds the fingerprint of the sources that were last built
 * @param {string[]} sources
 */
function build(doing, command, stamp, sources) {
  const now = fingerprint(['package.json', 'package-lock.json', ...sources]);
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === now) return;
  run(doing, command);
  writeFileSync(stamp, now);
}

/** Whether every package of the lock file that is for this machine is installed, at its version. */
function isInstalled() {
  /** @type {{ packages: Record<string, { version: string, optional?: boolean }> }} */
  const { packages } = JSON.parse(readFileSync('package-lock.json', 'utf8'));
  return Object.entries(packages).every(([folder, { version, optional }]) => {
    const manifest = path.join(folder, 'package.json');
    return (
      !folder || optional || (existsSync(manifest) && JSON.parse(readFileSync(manifest, 'utf8')).version === version)
    );
  });
}

// npm only warns about `engines`, and an older Node would fail later with a syntax error.
const needed = Number(JSON.parse(readFileSync('package.json', 'utf8')).engines.node.replace('>=', ''));
if (Number.parseInt(process.versions.node, 10) < needed) {
  console.error(`AIP needs Node ${needed} or later, and this is ${process.version}.`);
  process.exit(1);
}

const forPackage = process.argv.includes('--package');

if (!isInstalled()) run('Installing', 'npm ci --include=dev --ignore-scripts --no-audit --no-fund');
build('Building the commands', 'npm run --silent build:node', 'dist/lib/.sources', ['lib', 'scripts/build-node.mjs']);
build('Building the console', 'npm run --silent build:web', '.next/.sources', [
  ...['app', 'components', 'public', 'middleware.ts', 'instrumentation.ts', 'next.config.mjs', 'postcss.config.mjs'],
  ...['format', 'engine', 'protocol', 'host', 'store', 'service', 'api', 'server'].map((layer) => `lib/${layer}`),
]);
if (forPackage) run('Gathering the console', 'node scripts/gather-web.mjs');
