import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect } from './test.ts';

const TYPES: Record<string, string> = {
  '.ico': 'image/x-icon',
  '.png': 'image/png',
  '.svg': 'image/svg+xml',
  '.txt': 'text/plain',
  '.webmanifest': 'application/manifest+json',
};

/** Each file in `public` is served whole, as its type, to a caller with no token. */
export async function expectPublicFiles(origin: string): Promise<void> {
  const files = readdirSync('public');
  expect(files).toContain('robots.txt');
  for (const file of files) {
    const reply = await fetch(`${origin}/${file}`);
    const type = reply.headers.get('content-type')?.split(';')[0];
    expect([file, reply.status, type]).toEqual([file, 200, TYPES[path.extname(file)]]);
    expect(Buffer.from(await reply.bytes()).equals(readFileSync(path.join('public', file)))).toBe(true);
  }
}
