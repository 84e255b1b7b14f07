import type { ProcedureInfo } from '@/lib/protocol/catalog/catalog.ts';

/** A key's name is its author's, and must not be able to end the quotes. */
const shellQuoted = (value: unknown): string => `'${JSON.stringify(value).replaceAll("'", "'\\''")}'`;

type Callable = Pick<ProcedureInfo, 'example_input'>;

export const cliCall = (ref: string, { example_input }: Callable): string =>
  `aip run ${ref} --input ${shellQuoted(example_input)}`;

export const curlCall = (ref: string, { example_input }: Callable, origin: string): string =>
  [
    `curl ${origin}/runs`,
    '-H "Authorization: Bearer $AIP_TOKEN"',
    "-H 'Content-Type: application/json'",
    `-d ${shellQuoted({ name: ref, input: example_input, delegate: true })}`,
  ].join(' \\\n  ');
