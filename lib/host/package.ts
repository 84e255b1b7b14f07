import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { version } from '../../package.json';

export const VERSION: string = version;

/** This module is two folders deep both as source (lib/host) and when built (dist/lib). */
export const packagePath = (...parts: string[]): string =>
  path.join(path.dirname(fileURLToPath(import.meta.url)), '..', '..', ...parts);
