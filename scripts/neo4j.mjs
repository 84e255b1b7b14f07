// `npm run neo4j [-- PORT]`: a local Neo4j whose data lasts, for trying the backend.
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { Command, InvalidArgumentError } from 'commander';
import { CACHE, missingTools, startNeo4j } from './neo4j/local.mjs';

/** @param {string} text */
function readPort(text) {
  if (!/^[1-9]\d*$/.test(text) || Number(text) > 65_535) throw new InvalidArgumentError('It must be from 1 to 65535.');
  return Number(text);
}

/** @param {number} port */
async function serve(port) {
  const missing = missingTools();
  if (missing) throw new Error(`A local Neo4j needs ${missing}.`);

  const home = path.join(CACHE, 'home');
  const passwordFile = path.join(home, 'password');
  mkdirSync(home, { recursive: true, mode: 0o700 });
  if (!existsSync(passwordFile)) writeFileSync(passwordFile, randomBytes(12).toString('hex'), { mode: 0o600 });
  const password = readFileSync(passwordFile, 'utf8');

  // Before the start, so that a signal during it leaves no Neo4j behind.
  const stopped = Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM')]).then(() => undefined);
  const server = await Promise.race([stopped, startNeo4j({ home, password, port })]);
  if (!server) process.exit();
  console.log(`Neo4j is running, with its data in ${home}. Ctrl-C stops it. To serve from it:

  NEO4J_URI=${server.uri} NEO4J_PASSWORD=${password} npm start -- --backend neo4j
`);
  const died = await Promise.race([stopped, server.ended]);
  if (died) throw new Error(`${died.output}\nNeo4j has stopped by itself (${died.how}). Its logs are in ${home}/logs.`);
  await server.stop();
}

await new Command('npm run neo4j --')
  .description('Run Neo4j Community on loopback, with its data in .cache/neo4j, until Ctrl-C.')
  .argument('[port]', "Bolt's port", readPort, 7687)
  .action(serve)
  .parseAsync()
  .catch((error) => {
    console.error(error.message);
    process.exitCode = 1;
  });
