// A real Neo4j Community on loopback, run from its jars on Maven Central.
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import path from 'node:path';

const POM = path.join(import.meta.dirname, 'pom.xml');
export const CACHE = path.join(import.meta.dirname, '../../.cache/neo4j');
const JARS = path.join(CACHE, `jars-${createHash('sha256').update(readFileSync(POM)).digest('hex').slice(0, 8)}`);
const OPENED = ['java.nio', 'java.io', 'sun.nio.ch'].map((name) => `--add-opens=java.base/${name}=ALL-UNNAMED`);
const shell = process.platform === 'win32';

/**
 * Whether `program --version` reports `minimum` or later.
 * @param {string} program
 * @param {[major: number, minor: number]} minimum
 */
function hasVersion(program, [major, minor]) {
  const { stdout } = spawnSync(`${program} --version`, { encoding: 'utf8', shell: true });
  const found = /^(?:openjdk|java|.*Apache Maven) (\d+)(?:\.(\d+))?/m.exec(stdout);
  return found !== null && (Number(found[1]) - major || Number(found[2] ?? 0) - minor) >= 0;
}

/** @returns {string | undefined} what must be installed first, if anything */
export function missingTools() {
  const missing = [
    ...(hasVersion('java', [25, 0]) ? [] : ['Java 25 or later']),
    ...(existsSync(JARS) || hasVersion('mvn', [3, 10]) ? [] : ['Maven 3.10 or later']),
  ];
  return missing.join(' and ') || undefined;
}

function fetchJars() {
  if (existsSync(JARS)) return;
  console.error('Fetching Neo4j from Maven Central…');
  mkdirSync(CACHE, { recursive: true });
  const draft = mkdtempSync(path.join(CACHE, 'draft-'));
  const goal = ['dependency:copy-dependencies', '-DincludeScope=runtime', `-DoutputDirectory=${draft}`];
  const options = ['--quiet', '--batch-mode', '--ignore-transitive-repositories', '--file', POM];
  execFileSync('mvn', [...options, ...goal], { stdio: ['ignore', 2, 2], shell });
  renameSync(draft, JARS);
}

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = /** @type {import('node:net').AddressInfo} */ (server.address());
  await once(server.close(), 'close');
  return port;
}

/**
 * Starts a server whose data is in `home`. A new one has the user neo4j, with `password`.
 * @param {{ home: string, password: string, port?: number, settings?: Record<string, string>, java?: string[] }} options
 */
export async function startNeo4j({ home, password, port, settings = {}, java = [] }) {
  fetchJars();
  port ??= await freePort();
  const all = {
    'server.bolt.enabled': 'true',
    'server.bolt.listen_address': `127.0.0.1:${port}`,
    'server.bolt.advertised_address': `localhost:${port}`,
    'server.http.enabled': 'false',
    'server.memory.pagecache.size': '256m',
    'db.tx_log.preallocate': 'false',
    'dbms.security.auth_enabled': 'true',
    'dbms.usage_report.enabled': 'false',
    'server.bolt.telemetry.enabled': 'false',
    'server.fleet_discovery.enabled': 'false',
    'dbms.fleet_manager.enabled': 'false',
    ...settings,
  };
  const conf = path.join(home, 'conf');
  mkdirSync(conf, { recursive: true, mode: 0o700 });
  writeFileSync(
    path.join(conf, 'neo4j.conf'),
    Object.entries(all)
      .map(([key, value]) => `${key}=${value}\n`)
      .join(''),
  );

  const jvm = ['-Xmx1g', ...OPENED, ...java, '-cp', path.join(JARS, '*')];
  if (!existsSync(path.join(home, 'data'))) {
    const env = { ...process.env, NEO4J_HOME: home, NEO4J_CONF: conf };
    const args = [...jvm, 'org.neo4j.cli.AdminTool', 'dbms', 'set-initial-password', password];
    // Not execFileSync, whose error quotes the command, password and all.
    const { status, error, stdout, stderr } = spawnSync('java', args, { env, encoding: 'utf8' });
    if (status !== 0) {
      const cause = (error?.message ?? stdout + stderr).replaceAll(password, '***');
      throw new Error(`Neo4j's first password could not be set:\n${cause}`);
    }
  }
  const child = spawn('java', [
    ...jvm,
    'org.neo4j.server.Neo4jCommunity',
    `--home-dir=${home}`,
    `--config-dir=${conf}`,
    '--console-mode',
  ]);
  const exited = once(child, 'exit');
  const killOnExit = () => child.kill('SIGKILL');
  process.once('exit', killOnExit);

  let output = '';
  await new Promise((resolve, reject) => {
    for (const stream of [child.stdout, child.stderr]) {
      stream.on('data', (chunk) => {
        output = (output + chunk).slice(-8_000);
        if (/ Started\.$/m.test(output)) resolve(undefined);
      });
    }
    exited.then(() => reject(new Error(`Neo4j did not start:\n${output}`)), reject);
  });
  return {
    port,
    pid: child.pid,
    uri: `neo4j://127.0.0.1:${port}`,
    /** Settles when the server ends, with how it did and the last that it printed. */
    ended: exited.then(([code, signal]) => ({ how: signal ?? `exit code ${code}`, output })),
    /** @param {NodeJS.Signals} signal */
    async stop(signal = 'SIGTERM') {
      child.kill(signal);
      await exited;
      process.off('exit', killOnExit);
    },
  };
}
