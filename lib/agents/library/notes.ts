import * as z from 'zod';
import { fail } from '../errors.ts';
import type { Notes } from '../run/progress.ts';
import { checked, isTable, numeric, readable, text, toText } from '../values.ts';
import { type ApiModule, define, type Scope } from './define.ts';

const notesModule = (notesOf: (scope: Scope) => Notes): ApiModule => ({
  set_label: define({ label: z.preprocess(readable, text) }, ({ label }, scope) => {
    notesOf(scope).label = label;
  }),
  pin: define({ id: text, rest: z.array(z.unknown()) }, ({ id, rest }, scope) => {
    if (rest.length === 0) fail('there is nothing to pin: give an id and a content');
    const [priority, given] = rest.length > 1 ? rest : [undefined, rest[0]];
    const note = isTable(given) && ('content' in given || 'label' in given) ? given : { content: given };
    notesOf(scope).pins.set(id, {
      label: toText(note.label ?? id),
      content: toText(note.content ?? ''),
      priority: checked(numeric(z.number()).nullish(), priority, 'priority') ?? Number.MAX_SAFE_INTEGER,
    });
  }),
});

export const run = notesModule((scope) => scope.run);
export const task = notesModule((scope) => scope.task ?? fail('only Data and Output have a task. Use aip.run here'));
