// It prints Markdown, and is no test: a missed target fails nothing.
import { readdirSync } from 'node:fs';
import { cpus } from 'node:os';
import { Argument, Command, InvalidArgumentError } from 'commander';
import { SEED } from './support/measure.mjs';
import { cleanUp } from './support/product.mjs';

const all = readdirSync(new URL('suites', import.meta.url)).map((file) => file.replace(/\.mjs$/, ''));

/** @param {string} text */
function count(text) {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('It must be a whole number, such as 100000.');
  return Number(text);
}

const program = new Command('npm run bench --')
  .addArgument(new Argument('[suite...]', 'by default, all of them').choices(all))
  .option('--neo4j', 'on Neo4j, in place of the embedded store', false)
  .option('--stored <runs>', 'the size of a large store', count, 100_000)
  .addHelpText('after', '\nSEED, set to the number that a run printed, repeats its inputs.')
  .parse();
if (!(Number.isInteger(SEED) && SEED > 0)) program.error('error: SEED must be a whole number, 1 or more.');
const options = /** @type {import('./support/backend.mjs').Options} */ (program.opts());

const stop = () => cleanUp().finally(() => process.exit(130));
process.once('SIGINT', stop).once('SIGTERM', stop).stdout.on('error', stop);

const store = options.neo4j ? 'Neo4j' : 'the embedded store';
console.log(`Node ${process.version}, ${cpus().length} x ${cpus()[0]?.model}, ${store}, SEED=${SEED}`);
for (const name of program.args.length > 0 ? program.args : all) {
  console.log(`\n## ${name}\n\n| Work | Result | Target |\n| --- | --- | --- |`);
  /** @type {{ default(given: typeof options): AsyncGenerator<import('./support/measure.mjs').Row> }} */
  const suite = await import(`./suites/${name}.mjs`);
  try {
    for await (const { work, result, target, met } of suite.default(options))
      console.log(`| ${work} | ${result} | ${target ? `${target}${met ? '' : ', **missed**'}` : ''} |`);
  } finally {
    await cleanUp();
  }
}
