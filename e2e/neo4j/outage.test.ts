import { execFileSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { scratch } from '../../lib/host/testing/scratch.ts';
import { QUICK_JVM } from '../../lib/store/testing/neo4j-setup.ts';
import { missingTools, startNeo4j } from '../../scripts/neo4j/local.mjs';
import { damageIn, underLoad } from '../support/load.ts';
import { eventually, machine } from '../support/machine.ts';
import { callsTo, kindOf, OWNER_TOKEN } from '../support/server.ts';

function makeCertificate(dir) {
  mkdirSync(dir, { recursive: true });
  const options = '-x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=localhost -addext subjectAltName=DNS:localhost';
  execFileSync('openssl', ['req', ...options.split(' '), '-keyout', 'private.key', '-out', 'public.crt'], {
    cwd: dir,
    stdio: 'pipe',
  });
  return path.join(dir, 'public.crt');
}

// It kills its database, so it needs one of its own even where AIP_TEST_NEO4J_URI gives another.
test.skipIf(missingTools())(
  'on a named database over TLS, killing Neo4j under load loses no acknowledged call',
  { timeout: 300_000 },
  async () => {
    const home = path.join(scratch('aip-neo4j-'), 'home');
    const certificate = makeCertificate(path.join(home, 'certificates/bolt'));
    const settings = {
      'initial.dbms.default_database': 'audit',
      'dbms.ssl.policy.bolt.enabled': 'true',
      'dbms.ssl.policy.bolt.client_auth': 'NONE',
      'server.bolt.tls_level': 'REQUIRED',
    };
    const launch = (port) => startNeo4j({ home, password: 'test-password', port, settings, java: QUICK_JVM });
    let neo4j = await launch();
    onTestFinished(() => neo4j.stop('SIGKILL'));

    const flags = [
      'server',
      '--backend',
      'neo4j',
      '--uri',
      `neo4j+s://localhost:${neo4j.port}`,
      '--token',
      OWNER_TOKEN,
      '--port',
      '0',
    ];
    const login = ['--password', 'test-password', '--database', 'audit'];
    const box = machine(undefined, { NODE_EXTRA_CA_CERTS: certificate });
    expect((await machine().aip(...flags, ...login)).stderr).toContain('certificate');
    expect((await box.aip(...flags, '--password', 'wrong-password')).stderr).toMatch(/unauthorized/i);
    expect((await box.aip(...flags, '--password', 'test-password', '--database', 'other')).stderr).toMatch(
      /does not exist/i,
    );

    const api = callsTo((await box.serve(...flags, ...login)).url, OWNER_TOKEN);
    await api.publish();
    const load = underLoad(api);
    onTestFinished(load.stop);
    await eventually(() => expect(load.acknowledged.length).toBeGreaterThan(150));
    await neo4j.stop('SIGKILL');
    expect(kindOf(await api.call('GET', '/healthz'))).toBe('503 unavailable');
    expect(kindOf(await api.call('POST', '/runs', { name: 'demo', input: { message: '' } }))).toBe('503 unavailable');

    const before = load.acknowledged.length;
    neo4j = await launch(neo4j.port);
    await eventually(() => expect(load.acknowledged.length).toBeGreaterThan(before + 50));
    await load.stop();
    expect(new Set(load.refused)).toEqual(new Set([503]));
    expect(await damageIn(api, load.acknowledged)).toEqual([]);
  },
);
