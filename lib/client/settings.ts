import { parseJson } from '../engine/values/json.ts';
import { isObject, type JsonObject } from '../format/values.ts';
import { readIfPresent, writePrivate } from '../host/files.ts';
import { ownerTokenFile, readOwnerToken } from '../host/owner-token.ts';
import { configFile, type Env } from '../host/paths.ts';
import { AipError, asAipError } from './errors.ts';

export interface Settings {
  server?: string;
  token?: string;
  /** For TypeSafe. */
  decisionModelKey?: string;
  /** A chat model that answers decisions, in TypeSafe's place if both are set. */
  decisionLlm?: string;
}

const bad = (message: string): AipError => new AipError('invalid_config', message);

/** `where` names the flag, variable or file that gave the address. */
function serverUrl(address: string, where: string): string {
  const text = address.trim();
  // An address on this machine needs no scheme. Elsewhere, guessing one could send a token in the clear.
  const url = URL.parse(/^(localhost|127\.0\.0\.1)(:\d+)?(\/|$)/i.test(text) ? `http://${text}` : text);
  if (url?.username || url?.password)
    throw bad(`${where}: the server's address cannot hold a user or password. Use a token.`);
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw bad(`${where}: ${JSON.stringify(address)} is not a server's address, such as http://localhost:8000.`);
  }
  return url.origin + url.pathname.replace(/\/+$/, '');
}

function checkedToken(token: string | undefined, where: string): string | undefined {
  const text = token?.trim();
  if (text && !/^[!-~]+$/.test(text)) throw bad(`${where}: a token is printable ASCII, with no spaces.`);
  return text || undefined;
}

function readConfig(env: Env): JsonObject {
  const file = configFile(env);
  const bytes = readIfPresent(file);
  try {
    const config = bytes?.length ? parseJson(bytes, file, 'invalid_request') : {};
    if (isObject(config)) return config;
  } catch (error) {
    throw bad(`${(asAipError(error) as Error).message} Mend it, or run \`aip config --clear\`.`);
  }
  throw bad(`${file} must hold a JSON object. Mend it, or run \`aip config --clear\`.`);
}

function savedIn(config: JsonObject, file: string): Settings {
  const text = (value: unknown, key: string): string | undefined => {
    if (value === undefined || value === null || typeof value === 'string') return value || undefined;
    throw bad(`${file}: "${key}" must be text.`);
  };
  const server = text(config.server, 'server');
  const model = isObject(config.decision_model) ? config.decision_model : {};
  return {
    server: server && serverUrl(server, file),
    token: checkedToken(text(config.token, 'token'), file),
    decisionModelKey: text(model.api_key, 'decision_model.api_key'),
    decisionLlm: text(model.llm, 'decision_model.llm'),
  };
}

function ownerTokenFileFor(server: string, env: Env): string {
  const { hostname, port, protocol } = new URL(server);
  return ownerTokenFile(hostname, port || (protocol === 'https:' ? 443 : 80), env);
}

/** `localhost` and `127.0.0.1` are one server. */
export const isSameServer = (a: string, b: string): boolean => ownerTokenFileFor(a, {}) === ownerTokenFileFor(b, {});

/** The settings in force: `given`, then the environment, then the config file. A saved token goes only to the server that it was saved for. */
export function settings(given: Settings = {}, env: Env = process.env): Settings {
  const saved = savedIn(readConfig(env), configFile(env));
  const server = given.server
    ? serverUrl(given.server, 'server')
    : env.AIP_SERVER
      ? serverUrl(env.AIP_SERVER, 'AIP_SERVER')
      : saved.server;
  const savedForAnother = server && saved.server && !isSameServer(server, saved.server);
  return {
    server,
    token:
      checkedToken(given.token, 'token') ??
      checkedToken(env.AIP_TOKEN, 'AIP_TOKEN') ??
      (savedForAnother ? undefined : saved.token) ??
      (server && readOwnerToken(ownerTokenFileFor(server, env))),
    decisionModelKey: given.decisionModelKey ?? (env.TYPESAFE_API_KEY?.trim() || saved.decisionModelKey),
    decisionLlm:
      given.decisionLlm ?? (given.decisionModelKey ? undefined : env.AIP_DECISION_LLM?.trim() || saved.decisionLlm),
  };
}

/** Saves settings for later calls; an empty text removes one. A new server does not inherit the old one's token. */
export function configure(changes: Settings & { clear?: boolean }, env: Env = process.env): Settings {
  const file = configFile(env);
  const config = changes.clear ? {} : readConfig(env);
  const before = savedIn(config, file);
  const server = changes.server === undefined ? before.server : changes.server && serverUrl(changes.server, 'server');
  const moved = before.server && !(server && isSameServer(server, before.server));
  const token = changes.token === undefined ? (moved ? undefined : before.token) : checkedToken(changes.token, 'token');
  const decisionModelKey = (changes.decisionModelKey ?? before.decisionModelKey)?.trim() || undefined;
  // Whoever saves a TypeSafe key means to use it.
  const decisionLlm =
    (changes.decisionLlm ?? (changes.decisionModelKey ? '' : before.decisionLlm))?.trim() || undefined;

  const next = {
    ...config,
    server: server || undefined,
    token,
    decision_model: (decisionModelKey || decisionLlm) && { api_key: decisionModelKey, llm: decisionLlm },
  };
  writePrivate(file, `${JSON.stringify(next, null, 2)}\n`);
  return { server: next.server, token, decisionModelKey, decisionLlm };
}
