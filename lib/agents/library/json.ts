import { parseJsonLines, parseLooseJson } from '../syntax/json.ts';
import { anything, text, toJson } from '../values.ts';
import { type ApiModule, define, document } from './define.ts';

const stringify = document(define({ value: anything }, ({ value }) => toJson(value)));

export const json: ApiModule = {
  parse: document(define({ content: text.nullish() }, ({ content }) => parseLooseJson(content ?? ''))),
  parse_ndjson: document(
    define({ content: text.nullish() }, ({ content }) =>
      typeof content === 'string' ? parseJsonLines(content) : undefined,
    ),
  ),
  stringify,
  stringify_to_line: stringify,
  stringify_pretty: document(define({ value: anything }, ({ value }) => toJson(value, 2))),
};
