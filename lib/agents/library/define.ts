import * as z from 'zod';
import type { Device } from '../lua/devices.ts';
import type { Reading } from '../lua/stack.ts';
import type { Notes, RunEvent } from '../run/progress.ts';
import { checked, type Table, text } from '../values.ts';
import type { Workspace } from '../workspace/workspace.ts';

export interface SubAgentCall {
  inputs?: unknown[];
  options?: unknown;
  /** The folder that a relative name starts from. The caller's own, by default. */
  from?: string;
}

/** All that a function of the Lua API can reach. */
export interface Scope {
  workspace: Workspace;
  signal: AbortSignal;
  isDry: boolean;
  run: Notes;
  /** Absent in Before All and After All. */
  task?: Notes;
  /** What the stage has opened with `io`. */
  devices: Device[];
  tell(event: RunEvent): void;
  runAgent(name: string, call: SubAgentCall): Promise<Table>;
}

export interface ApiFunction<Given = Scope> {
  reading?: Reading;
  run(args: unknown[], scope: Given): unknown;
}

/** Functions, and constants. */
export type ApiModule = Record<string, ApiFunction | string>;

/** `params` names the arguments in their order. One called `rest` takes all that remain. */
export function define<Shape extends z.ZodRawShape>(
  params: Shape,
  act: (args: z.output<z.ZodObject<Shape>>, scope: Scope) => unknown,
): ApiFunction {
  const schemas = Object.entries(params) as [string, z.ZodType][];
  return {
    run(args, scope) {
      const named = schemas.map(([name, schema], index) => [
        name,
        checked(schema, name === 'rest' ? args.slice(index) : args[index], name),
      ]);
      return act(Object.fromEntries(named), scope);
    },
  };
}

/** For a function that reads or writes JSON, YAML or TOML, where an empty table is a list. */
export const document = (plain: ApiFunction): ApiFunction => ({ ...plain, reading: 'document' });

/** A Lua string, whether or not it is UTF-8. */
export const bytes = z.union([z.custom<Buffer>(Buffer.isBuffer), text]);
export const extrude = z.literal('content').nullish();
