// A machine's `~/.aip` and working folder as JSON, which can be put on another machine, beside another server.
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { writeTree } from '../../lib/host/testing/scratch.ts';

export function takeHome({ home }, url = '<SERVER>') {
  const files = readdirSync(home, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return Object.fromEntries(
    files
      .map(({ parentPath, name }) => path.relative(home, path.join(parentPath, name)))
      .filter((file) => /^(\.aip|work)\//.test(file))
      .map((file) => [
        file,
        readFileSync(path.join(home, file), 'utf8').replaceAll(home, '<HOME>').replaceAll(url, '<SERVER>'),
      ]),
  );
}

export function putHome({ home }, image, url = '') {
  const filled = (text) => text.replaceAll('<HOME>', home).replaceAll('<SERVER>', url);
  writeTree(home, Object.fromEntries(Object.entries(image).map(([file, text]) => [file, filled(text)])));
}
