import { compileTemplate } from '../syntax/template.ts';
import { anything, text } from '../values.ts';
import { type ApiModule, define } from './define.ts';

export const hbs: ApiModule = {
  render: define({ template: text, data: anything }, ({ template, data }) => compileTemplate(template)(data ?? {})),
};
