// npm run bench -- [SUITE…] [--neo4j] [--stored RUNS]. It prints Markdown, and is no test: a missed target fails nothing.
import { readdirSync } from 'node:fs';
import { cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { SEED } from './support/measure.mjs';
import { cleanUp } from './support/product.mjs';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { neo4j: { type: 'boolean', default: false }, stored: { type: 'string', default: '100000' } },
});
const all = readdirSync(new URL('suites', import.meta.url)).map((file) => file.replace(/\.mjs$/, ''));
const unknown = positionals.find((name) => !all.includes(name));
if (unknown) {
  console.error(`There is no suite "${unknown}". They are ${all.join(', ')}.`);
  process.exit(2);
}

console.log(
  `Node ${process.version}, ${cpus().length} x ${cpus()[0]?.model}, ${values.neo4j ? 'neo4j' : 'filesystem'} backend, SEED=${SEED}`,
);
for (const name of positionals.length > 0 ? positionals : all) {
  console.log(`\n## ${name}\n\n| Work | Result | Target |\n| --- | --- | --- |`);
  /** @type {{ default(options: import('./support/backend.mjs').Options): AsyncGenerator<import('./support/measure.mjs').Row> }} */
  const suite = await import(`./suites/${name}.mjs`);
  try {
    for await (const { work, result, target, met } of suite.default({
      neo4j: values.neo4j,
      stored: Number(values.stored),
    })) {
      console.log(`| ${work} | ${result} | ${target ? `${target}${met ? '' : ', **missed**'}` : ''} |`);
    }
  } finally {
    await cleanUp();
  }
}
