// Copies Next's standalone build to dist/web, from where an installed package serves the console.
import { cpSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';

// No image is optimised. The log, which .next/node_modules links to, is the server's and not Next's.
const UNUSED = /\.(map|nft\.json)$|\.next\/node_modules$|\/node_modules\/(@img|sharp|pino|sonic-boom|thread-stream)$/;

/**
 * @param {string} from
 * @param {string} to
 */
const copy = (from, to) =>
  cpSync(from, `dist/web/${to}`, { recursive: true, filter: (file) => !UNUSED.test(file.replaceAll(path.sep, '/')) });

rmSync('dist/web', { recursive: true, force: true });
// Not the whole folder, where Next also puts the checkout's .env.
copy('.next/standalone/.next', '.next');
copy('.next/standalone/node_modules', 'node_modules');
copy('.next/static', '.next/static');
copy('public', 'public');
writeFileSync('dist/web/package.json', '{}\n');
