import path from 'node:path';
import { beforeEach, expect, test } from 'vitest';
import { scratch, writeTree } from '../host/testing/scratch.ts';
import { loadConfig } from './config.ts';
import { EXAMPLE_CONFIG } from './example-config.ts';
import { SOURCES } from './settings.ts';

let dir;
beforeEach(() => {
  dir = scratch();
  const before = process.cwd();
  process.chdir(dir);
  return () => process.chdir(before);
});

function load(files, flags = {}, env = {}) {
  writeTree(dir, files);
  return loadConfig(flags, { AIP_CONFIG: path.join(dir, 'home/config.json'), ...env });
}

const port = (number) => `[server]\nport = ${number}\n`;

test('nothing is open by default', () => {
  expect(load({}).server).toEqual({
    host: '127.0.0.1',
    port: 8000,
    localhost_open: false,
    allow_origins: [],
    log_level: 'info',
  });
});

test('flags beat the environment, which beats .env, which beats the file', () => {
  expect(load({ 'aip-server.toml': port(1) }).server.port).toBe(1);
  expect(load({ '.env': 'AIP_SERVER_PORT=2' }).server.port).toBe(2);
  expect(load({}, {}, { AIP_SERVER_PORT: '3' }).server.port).toBe(3);
  expect(load({}, { port: '4' }, { AIP_SERVER_PORT: '3' }).server.port).toBe(4);
  expect(load({ other: 'AIP_SERVER_PORT=5' }, { 'env-file': 'other' }).server.port).toBe(5);
});

test('the first file found is the only one read', () => {
  expect(load({ 'home/server.toml': `${port(1)}host = "::1"` }).server.port).toBe(1);
  expect(load({ 'aip-server.toml': port(2) }).server).toMatchObject({ port: 2, host: '127.0.0.1' });
  expect(load({ 'b.toml': port(3) }, {}, { AIP_SERVER_CONFIG: 'b.toml' }).server.port).toBe(3);
  expect(load({ 'a.toml': port(4) }, { config: 'a.toml' }, { AIP_SERVER_CONFIG: 'b.toml' }).server.port).toBe(4);
});

test('files as Windows saves them read the same', () => {
  const { server, backend } = load({
    'aip-server.toml': '\uFEFF[server]\r\nport = "81"\r\nlog_level = "WARNING"\r\n[backend]\r\nkind = "Neo4j"\r\n',
    '.env': '\uFEFFNEO4J_URI=bolt://db\r\n\r\n# note\r\nexport NEO4J_PASSWORD="p #w"\r\n',
  });
  expect(server).toMatchObject({ port: 81, log_level: 'warn' });
  expect(backend).toMatchObject({ kind: 'neo4j', uri: 'bolt://db', password: 'p #w' });
});

test("a relative root starts from the file's folder, or from here if a flag gives it", () => {
  expect(load({ 'home/server.toml': '[backend]\nroot = "data"' }).backend.root).toBe(path.join(dir, 'home/data'));
  expect(load({}, { root: 'data' }).backend.root).toBe(path.join(dir, 'data'));
});

test('the template changes nothing as it stands, and is valid with every line switched on', () => {
  const defaults = load({});
  expect(load({ 'aip-server.toml': EXAMPLE_CONFIG })).toMatchObject({
    server: defaults.server,
    backend: defaults.backend,
  });
  const on = EXAMPLE_CONFIG.replace(/^# (?=\w+ = |\[)/gm, '').replace('token = "..."', 'token = "a"');
  expect(load({ 'aip-server.toml': on }).server).toEqual({
    ...defaults.server,
    token: 'a',
    read_token: '...',
    audit_key_file: path.join(dir, 'audit-key.pem'),
  });
  for (const { variable, key } of SOURCES) if (key !== 'cache_dir') expect(EXAMPLE_CONFIG).toContain(variable);
});

test.each([
  ['[server]\n\nprot = 1', 'aip-server.toml:3: Unknown key "prot". Did you mean "port"?'],
  ['[sever]\nport = 1', 'aip-server.toml:1: Unknown key "sever". Did you mean "server"?'],
  ['port = 1', 'aip-server.toml:1: "port" belongs under [server].'],
  ['[server]\nport = 70000', 'aip-server.toml:2: "port" must be at most 65535.'],
  ['[server]\ntoken = ""', 'aip-server.toml:2: "token" must be printable ASCII'],
  ['[server]\ntoken = "a"\nread_token = "a"', 'aip-server.toml:3: "read_token" is the same as "token"'],
  ['[server]\nallow_origins = ["*"]', 'must be an origin'],
  ['[server]\nhost = "0.0.0.0"\nlocalhost_open = true', 'aip-server.toml:3: "localhost_open" needs a loopback address'],
  ['[backend]\nkind = "neo4j"', 'aip-server.toml:2: The neo4j backend needs "uri"'],
  ['[backend]\nroot = "C:\\Users\\me"', "Put a path with backslashes in 'single quotes'."],
  ['[server]\nport =\u00a01', 'A no-break space'],
  ['[decision_model]\napi_key = "k"', 'aip config --decision-model'],
])('%j is refused', (text, message) => {
  expect(() => load({ 'aip-server.toml': text })).toThrow(message);
});

test('a syntax error gives the line, and does not quote the secret on it', () => {
  const attempt = () => load({ 'aip-server.toml': '[backend]\npassword = hunter2' });
  expect(attempt).toThrow(/aip-server.toml:2:12: .* Text goes in "quotes"/);
  expect(attempt).not.toThrow(/hunter2/);
});

test('a bad flag or variable is named as such', () => {
  expect(() => load({}, { port: 'http' })).toThrow('--port: "port" must be a number.');
  expect(() => load({}, {}, { AIP_BACKEND: 'sqlite' })).toThrow(
    'AIP_BACKEND: "kind" must be one of "filesystem", "neo4j".',
  );
  expect(() => load({}, {}, { AIP_STEP_TIMEOUT: '1m' })).toThrow('AIP_STEP_TIMEOUT must be a number of seconds');
  expect(() => load({}, { config: 'gone.toml' })).toThrow('gone.toml does not exist');
});

test.each([
  ['a line of spaces before it', 'A=1\n   \nAIP_SERVER_TOKEN=a=b', 'a=b'],
  ['a line of tabs, in CRLF', '\t\r\n\tAIP_SERVER_TOKEN = abc \r\n', 'abc'],
  ['an indented comment before it', '  # A=1\nAIP_SERVER_TOKEN=abc', 'abc'],
  ['a comment after it', "AIP_SERVER_TOKEN=abc # the owner's, #1", 'abc'],
  ['a # in quotes', 'export AIP_SERVER_TOKEN="a#b" # note', 'a#b'],
  ['a $ in single quotes', "AIP_SERVER_TOKEN='$ABC'", '$ABC'],
  ['a $ in its midst', 'AIP_SERVER_TOKEN=a$b', 'a$b'],
  ["another program's lines", 'COLOUR=#fff\nstray words\nAIP_SERVER=x\nAIP_SERVER_TOKEN=abc', 'abc'],
])('.env gives a token with %s', (_, text, token) => {
  expect(load({ '.env': text }, {}, { AIP_SERVER_TOKEN: '' }).server.token).toBe(token);
});

test.each([
  ['AIP_SERVER_TOKEN=hunter#2', 'A "#" would cut the value of AIP_SERVER_TOKEN short'],
  ['NEO4J_PASSWORD=#hunter2', 'A "#" would cut the value of NEO4J_PASSWORD short'],
  ['AIP_SERVER_TOKEN="hunter2', 'needs a straight quote at each end'],
  ['AIP_SERVER_TOKEN=“hunter2”', 'needs a straight quote at each end'],
  ['AIP_SERVER_TOKEN=$HUNTER', 'none is expanded'],
  [`AIP_SERVER_TOKEN="$${'{hunter2}'}"`, 'none is expanded'],
  ['set AIP_SERVER_TOKEN=hunter2', 'Write this line as AIP_SERVER_TOKEN=value'],
  ['$env:AIP_SERVER_TOKEN = "hunter2"', 'Write this line as'],
  ['AIP_SERVER_TOKEN hunter2', 'Write this line as'],
  ['AIP_SERVER_TOKN=hunter2', 'AIP_SERVER_TOKN is no setting. Did you mean "AIP_SERVER_TOKEN"?'],
  ['aip_server_token=hunter2', 'Did you mean "AIP_SERVER_TOKEN"?'],
  ['AIP_BACKEND_KIND=neo4j', 'AIP_BACKEND_KIND is no setting'],
])('.env is refused for %s, by its line and without its value', (line, message) => {
  const attempt = () => load({ '.env': `A=1\n${line}\n` });
  expect(attempt).toThrow('.env:2: ');
  expect(attempt).toThrow(message);
  expect(attempt).not.toThrow(/hunter/i);
});

test('a setting that an open quote swallows is refused', () => {
  expect(() => load({ '.env': 'A="x\nAIP_SERVER_PORT=1\nB=y"' })).toThrow('.env:2: AIP_SERVER_PORT is inside a quote');
});

test("a misspelt variable is refused, but not a cluster's own", () => {
  expect(() => load({}, {}, { AIP_SERVER_PROT: '1' })).toThrow('Did you mean "AIP_SERVER_PORT"?');
  expect(load({}, {}, { AIP_SERVER_SERVICE_HOST: 'x', AIP_SERVER_PORT_8000_TCP: 'x' }).server.port).toBe(8000);
});

test('a folder called .env is passed over, and UTF-16 is refused', () => {
  expect(load({ '.env/bin/python': '' }).loaded).toEqual([]);
  const wide = Buffer.from('AIP_SERVER_PORT=1', 'utf16le');
  expect(() => load({ wide }, { 'env-file': 'wide' })).toThrow('is not UTF-8');
});
