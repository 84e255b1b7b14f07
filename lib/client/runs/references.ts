import { readFileSync } from 'node:fs';
import path from 'node:path';
import type { Reply } from '../../engine/outcome-schema.ts';
import { decodeUtf8 } from '../../format/read/text.ts';
import { quote, quoteAll } from '../../format/wording.ts';
import { NotFound } from '../errors.ts';
import type { RunHost } from './host.ts';

/** A reference's uri is `<name>/references/…`. */
export const referencePath = (skillDir: string, uri: string): string =>
  path.join(skillDir, uri.slice(uri.indexOf('/') + 1));

/** One of the references of the task that a run waits at, and no other file. */
export async function readReference(reply: Reply, host: RunHost, uri: string): Promise<string> {
  const offered = 'references' in reply ? reply.references.map((reference) => reference.uri) : [];
  if (!offered.includes(uri)) {
    const has = offered.length > 0 ? `Its task has ${quoteAll(offered)}.` : 'It is not at a task that has any.';
    throw new NotFound('no_reference', `Run ${reply.run_id} offers no reference ${quote(uri)}. ${has}`);
  }
  const bytes = readFileSync(referencePath(await host.skillDir(reply), uri));
  return decodeUtf8(bytes) ?? `(This file is not text. It has ${bytes.length} bytes.)`;
}
