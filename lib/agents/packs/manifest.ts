import path from 'node:path';
import * as z from 'zod';
import { readIfPresent } from '../../host/files.ts';
import { fail, reading } from '../errors.ts';
import { parseToml } from '../syntax/toml.ts';
import { PACK_WORD } from '../target.ts';
import { checked } from '../values.ts';
import { exactText } from '../workspace/file-info.ts';

export const MANIFEST = 'pack.toml';

const word = z.string().regex(PACK_WORD, 'must be letters, digits, _ and -, and start with a letter or _');
const schema = z.object({
  pack: z.object({
    namespace: word,
    name: word,
    version: z
      .string()
      .regex(/^((0|[1-9]\d*)\.){2}(0|[1-9]\d*)(-[a-z\d-]+(\.\d+)?)?$/i, 'must be such as 1.2.0 or 1.2.0-beta.1'),
  }),
});

export type Manifest = z.output<typeof schema>['pack'];

export const parseManifest = (bytes: Buffer | undefined, place: string): Manifest =>
  reading(
    `${MANIFEST} in ${place}`,
    () => checked(schema, parseToml(exactText(bytes ?? fail('there is none'), 'it')), '').pack,
  );

export const readManifest = (dir: string): Manifest => parseManifest(readIfPresent(path.join(dir, MANIFEST)), dir);

/** A pack that is only run needs no manifest, and a damaged one can be installed over. */
export function versionIn(dir: string): string | undefined {
  try {
    return readManifest(dir).version;
  } catch {
    return undefined;
  }
}
