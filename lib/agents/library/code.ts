import { own } from '../../format/values.ts';
import { text } from '../values.ts';
import { type ApiModule, define } from './define.ts';

const MARKS: Record<string, [string, string?]> = {
  lua: ['--'],
  sql: ['--'],
  py: ['#'],
  html: ['<!--', '-->'],
  css: ['/*', '*/'],
  pcss: ['/*', '*/'],
};

export const code: ApiModule = {
  comment_line: define({ ext: text, content: text }, ({ ext, content }) => {
    const [opening, closing] = own(MARKS, ext.trim().toLowerCase()) ?? ['//'];
    return `${opening} ${content}${closing ? ` ${closing}` : ''}`;
  }),
};
