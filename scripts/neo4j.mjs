// `npm run neo4j [-- PORT]`: a local Neo4j whose data lasts, for trying the backend.
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { CACHE, missingTools, startNeo4j } from './neo4j/local.mjs';

const missing = missingTools();
if (missing) {
  console.error(`A local Neo4j needs ${missing}.`);
  process.exit(1);
}

const home = path.join(CACHE, 'home');
const passwordFile = path.join(home, 'password');
mkdirSync(home, { recursive: true, mode: 0o700 });
if (!existsSync(passwordFile)) writeFileSync(passwordFile, randomBytes(12).toString('hex'), { mode: 0o600 });
const password = readFileSync(passwordFile, 'utf8');

const server = await startNeo4j({ home, password, port: Number(process.argv[2] ?? 7687) });
console.log(`Neo4j is running, with its data in ${home}. Ctrl-C stops it. To serve from it:

  NEO4J_URI=${server.uri} NEO4J_PASSWORD=${password} npm start -- --backend neo4j
`);
await Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM')]);
await server.stop();
