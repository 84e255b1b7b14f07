import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { isSignedBy } from '../../host/signing.ts';
import { type ExportLine, exportLineSchema, type LineOf, signedText } from '../../protocol/evidence/audit.ts';

const NEWLINE = 0x0a;

/** Each line's exact bytes, with its line end, since those are what is signed. */
async function* rawLines(file: string): AsyncGenerator<Buffer> {
  let parts: Buffer[] = [];
  for await (const chunk of createReadStream(file, { highWaterMark: 1024 * 1024 }) as AsyncIterable<Buffer>) {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; start = end + 1, end = chunk.indexOf(NEWLINE, start)) {
      yield Buffer.concat([...parts, chunk.subarray(start, end + 1)]);
      parts = [];
    }
    if (start < chunk.length) parts.push(chunk.subarray(start));
  }
  if (parts.length > 0) yield Buffer.concat(parts);
}

function parseLine(text: string): ExportLine | undefined {
  try {
    return exportLineSchema.safeParse(JSON.parse(text)).data;
  } catch {
    return undefined;
  }
}

export type FileLine = Exclude<ExportLine, { type: 'signature' }> | { type: 'fault'; message: string };

const fault = (message: string): FileLine => ({ type: 'fault', message });

/** An export's lines, with a `fault` for each that cannot be read, and at the end for a signature that does not hold. */
export async function* readExport(file: string, trustedKey?: string): AsyncGenerator<FileLine> {
  const digest = createHash('sha256');
  let header: LineOf<'export'> | undefined;
  let last: LineOf<'signature'> | undefined;
  let number = 0;
  for await (const bytes of rawLines(file)) {
    number++;
    const text = bytes.toString();
    if (number === 1 && /^\uFEFF|\r\n$/.test(text))
      return yield fault(
        'An editor or a transfer has changed its encoding or line ends. Verify the file as it was exported.',
      );
    if (last) return yield fault(`Line ${number} comes after the signature.`);
    const line = parseLine(text);
    if (line?.type === 'signature' && header) {
      last = line;
      continue;
    }
    digest.update(bytes);
    if (number === 1 && line?.type === 'export') header = line;
    if (!header) break;
    const misplaced = !line || line.type === 'signature' || (line.type === 'export' && number > 1);
    yield misplaced ? fault(`Line ${number} is not a line of an export.`) : line;
  }
  if (!header) return yield fault('It does not open as an audit export that this release reads.');
  if (trustedKey !== undefined && trustedKey !== header.public_key)
    yield fault(`It names the key ${header.public_key}, and not the one given.`);
  if (!last) return yield fault('It has no signature: the file was cut short.');
  const sha256 = digest.digest('hex');
  if (sha256 !== last.sha256 || !isSignedBy(signedText(header.format, sha256), last.signature, header.public_key))
    yield fault('Its signature does not hold: the file has changed since it was signed.');
}
