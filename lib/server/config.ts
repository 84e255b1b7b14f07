import { existsSync } from 'node:fs';
import path from 'node:path';
import { parse as parseToml, TomlError } from 'smol-toml';
import { Refusal } from '../engine/refusal.ts';
import { readStepTimeout } from '../engine/step-timeout.ts';
import type { Path } from '../format/issues.ts';
import { describeFaults } from '../format/read/schema-faults.ts';
import { NO_BREAK_SPACE, NO_BREAK_SPACE_FIX, readText } from '../format/read/text.ts';
import { isObject, own } from '../format/values.ts';
import { isFolder, readIfPresent } from '../host/files.ts';
import { isLoopback } from '../host/owner-token.ts';
import { folderFault, readFault } from '../host/path-faults.ts';
import { configDir, defaultStoreRoot, type Env, expandHome } from '../host/paths.ts';
import type { Backend } from '../store/open.ts';
import { type Settings, SOURCES, settingsSchema, TABLES } from './settings.ts';
import { checkVariableNames, readEnvFile } from './variables.ts';

export interface ServerConfig {
  server: Settings['server'];
  backend: Backend;
  oidc: Settings['oidc'];
  defaultTimeout: number | null;
  /** The environment, with what the .env file adds. */
  env: Env;
  /** The files that were read. */
  loaded: string[];
}

/** By their names on the command line, `config` and `env-file` among them. */
export type Flags = Readonly<Record<string, unknown>>;

type Tables = Record<string, Record<string, unknown>>;

const bad = (message: string): Refusal => new Refusal('invalid_request', message);

export const defaultConfigPath = (env: Env): string => path.join(configDir(env), 'server.toml');

function readTextFile(file: string): string {
  const bytes = readIfPresent(file);
  if (!bytes) throw bad(`${file} does not exist.`);
  const text = readText(bytes);
  // UTF-16 with no byte order mark passes for UTF-8, with a NUL after each letter.
  if (text === undefined || text.includes('\0')) throw bad(`${file} is not UTF-8 text. Save it as UTF-8.`);
  return text;
}

/** A file that is asked for by name must exist; the others are used if they do. */
function chooseFile(source: string, named: unknown, ...usual: string[]): string | undefined {
  // A Python environment is often a folder called .env.
  if (!named) return usual.map((file) => path.resolve(file)).find((file) => existsSync(file) && !isFolder(file));
  const file = path.resolve(expandHome(String(named)));
  const fault = readFault(file);
  if (fault) throw bad(`${source}: ${fault}.`);
  return file;
}

function tomlHint(line: string): string {
  if (line.includes(NO_BREAK_SPACE)) return ` ${NO_BREAK_SPACE_FIX}`;
  if (/=\s*"[^"]*\\/.test(line)) return " Put a path with backslashes in 'single quotes'.";
  return /=\s*[^\s"'[]/.test(line) ? ' Text goes in "quotes".' : '';
}

function readTables(file: string, text: string): Tables {
  let tables: Tables;
  try {
    tables = parseToml(text) as Tables;
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    // The rest of its message quotes the file, secrets and all.
    const cause = error.message.split('\n')[0]?.replace('Invalid TOML document: ', '');
    const line = text.split('\n')[error.line - 1] ?? '';
    throw bad(`${file}:${error.line}:${error.column}: This is not valid TOML: ${cause}.${tomlHint(line)}`);
  }
  if ('decision_model' in tables) {
    throw bad(
      `${placeIn(file, text, ['decision_model'])}: The server holds no model key. Set it on each client, with \`aip config --decision-model KEY\`.`,
    );
  }
  return tables;
}

function placeIn(file: string, text: string, at: Path): string {
  if (!file) return 'The environment';
  const key = String(at.findLast((part) => typeof part === 'string'));
  const line = text.split('\n').findIndex((written) => /^\s*\[?\s*"?([^\s"=\]]+)/.exec(written)?.[1] === key);
  return line < 0 ? file : `${file}:${line + 1}`;
}

/** Flags, then the environment, then .env, then the file, then defaults. */
export function loadConfig(flags: Flags, environment: Env): ServerConfig {
  const envFile = chooseFile('--env-file', flags['env-file'], '.env');
  checkVariableNames(environment);
  // An empty variable is one that is not set, as Compose passes them on.
  const set = Object.entries(environment).filter(([, value]) => value);
  const env: Env = { ...(envFile && readEnvFile(envFile, readTextFile(envFile))), ...Object.fromEntries(set) };
  const file = chooseFile(
    flags.config ? '--config' : 'AIP_SERVER_CONFIG',
    flags.config ?? env.AIP_SERVER_CONFIG,
    'aip-server.toml',
    defaultConfigPath(env),
  );
  const text = file ? readTextFile(file) : '';
  const tables: Tables = { server: {}, backend: {}, ...(file && readTables(file, text)) };

  const overrides = new Map<string, string>();
  for (const { table, key, flag, variable } of SOURCES) {
    const fromFlag = flag === undefined ? undefined : flags[flag];
    const value = fromFlag ?? (env[variable] || undefined);
    if (value === undefined || !isObject(tables[table] ?? {})) continue;
    tables[table] = { ...tables[table], [key]: value };
    overrides.set(key, fromFlag === undefined ? variable : `--${flag}`);
  }
  const place = (at: Path): string => overrides.get(String(at[1])) ?? placeIn(file ?? '', text, at);

  // It is parsed once, so compiling a parser would only take time.
  const parsed = settingsSchema.safeParse(tables, { jitless: true });
  if (!parsed.success) {
    const keysAt = ([table]: Path): string[] => Object.keys(table ? (own(TABLES, String(table))?.shape ?? {}) : TABLES);
    const faults = describeFaults(parsed.error, tables, keysAt).map(({ path: at, message }) => {
      const home = SOURCES.find(({ table, key }) => key === at.at(-1) && table !== at[0])?.table;
      return `${place(at)}: ${home ? `"${at.at(-1)}" belongs under [${home}].` : message}`;
    });
    throw bad(faults.join('\n'));
  }

  const { server, backend, oidc } = parsed.data;
  if (server.localhost_open && !isLoopback(server.host)) {
    throw bad(
      `${place(['server', 'localhost_open'])}: "localhost_open" needs a loopback address, and "host" is ${server.host}.`,
    );
  }
  if (server.token !== undefined && server.token === server.read_token) {
    throw bad(`${place(['server', 'read_token'])}: "read_token" is the same as "token", so it would have every scope.`);
  }
  if (backend.kind === 'neo4j' && !backend.uri) {
    throw bad(`${place(['backend', 'kind'])}: The neo4j backend needs "uri", or NEO4J_URI.`);
  }
  const { kind, root, uri = '', user, password, database } = backend;
  const located = (key: string, written: string): string =>
    path.resolve(file && !overrides.has(key) ? path.dirname(file) : '', expandHome(written));
  const folder = root ? located('root', root) : defaultStoreRoot();
  const fault = kind === 'filesystem' && root && folderFault(folder);
  if (fault) throw bad(`${place(['backend', 'root'])}: The store cannot be kept in ${folder}: ${fault}.`);
  if (server.audit_key_file) server.audit_key_file = located('audit_key_file', server.audit_key_file);
  return {
    server,
    oidc,
    backend: kind === 'neo4j' ? { kind, uri, user, password, database } : { kind, root: folder },
    defaultTimeout: readStepTimeout(env.AIP_STEP_TIMEOUT),
    env,
    loaded: [envFile, file].filter((name) => name !== undefined),
  };
}
