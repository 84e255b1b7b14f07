import { readdirSync } from 'node:fs';
import { didYouMean, quote, quoteAll } from '../../format/wording.ts';
import { packagePath } from '../../host/package.ts';
import { NotFound } from '../errors.ts';

export const exampleNames = (): string[] =>
  readdirSync(packagePath('examples'), { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .map(({ name }) => name);

export function exampleDir(name: string): string {
  const names = exampleNames();
  if (names.includes(name)) return packagePath('examples', name);
  throw new NotFound(
    'not_found',
    `There is no example ${quote(name)}: there are ${quoteAll(names)}.${didYouMean(name, names)}`,
  );
}
