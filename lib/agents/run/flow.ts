import * as z from 'zod';
import { own } from '../../format/values.ts';
import { fail } from '../errors.ts';
import { optionsSchema } from '../options.ts';
import type { LuaStage } from '../syntax/agent-file.ts';
import { anything, checked, isTable, list, oneOrMore, record, text } from '../values.ts';

const attachment = z.object({ file_source: text, file_name: text.nullish(), title: text.nullish() });
export type Attachment = z.output<typeof attachment>;

const strict = <Shape extends z.ZodRawShape>(shape: Shape) => record(z.strictObject(shape));

const SCHEMAS = {
  Skip: strict({ reason: anything }),
  Redo: strict({}),
  BeforeAllResponse: strict({ inputs: list(z.unknown()).nullish(), before_all: anything, options: optionsSchema }),
  DataResponse: strict({
    input: anything,
    data: anything,
    options: optionsSchema,
    attachments: oneOrMore(attachment).nullish(),
  }),
};
type Kind = keyof typeof SCHEMAS;

const USES: Record<Kind, { name: string; stages: LuaStage[] }> = {
  Skip: { name: 'skip', stages: ['Before All', 'Data', 'Output'] },
  Redo: { name: 'redo_run', stages: ['Before All', 'After All'] },
  BeforeAllResponse: { name: 'before_all_response', stages: ['Before All'] },
  DataResponse: { name: 'data_response', stages: ['Data'] },
};

/** What a stage returned, and what that asks of the run if it is one of `aip.flow`'s envelopes. */
export type Flow = { value: unknown } & (
  | { kind?: undefined }
  | { [Each in Kind]: { kind: Each } & z.output<(typeof SCHEMAS)[Each]> }[Kind]
);

export function flowOf(value: unknown, stage: LuaStage): Flow {
  if (!isTable(value) || !isTable(value._aipack_)) return { value };
  const { kind, data } = value._aipack_;
  const { name, stages } = own(USES, String(kind)) ?? fail(`"${kind}" is no kind of aip.flow value`);
  if (!stages.includes(stage)) fail(`aip.flow.${name} can be returned only from ${stages.join(' or ')}`);
  return { value, kind, ...checked(SCHEMAS[kind as Kind], data ?? {}, `aip.flow.${name}`) } as Flow;
}
