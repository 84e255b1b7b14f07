import { Refusal } from '../../engine/refusal.ts';
import { findMismatch, shapeOfFields } from '../../engine/values/fit.ts';
import { checkJson } from '../../engine/values/json.ts';
import type { Json, JsonObject, ValueType } from '../../format/values.ts';
import { AipError, errorOfKind } from '../errors.ts';

export type InputTypes = Record<string, ValueType>;

/** A run's input, or why its line gives none. */
export type Row = JsonObject | AipError;

export interface BatchFile {
  rows: Row[];
  /** Those of a CSV file that the procedure has no input for. */
  unusedColumns: string[];
}

export const badBatch = (message: string): AipError => new AipError('invalid_batch', message);

/** `place` opens the message of a row that cannot be read, or that does not fit. */
export function readRow(place: string, types: InputTypes, read: () => Json): Row {
  try {
    const input = read();
    checkJson(input, 'The input', 'invalid_input');
    const shape = shapeOfFields(Object.entries(types).map(([name, type]) => ({ name, type })));
    const { message, ...keys } = findMismatch(input, shape, 'The input') ?? {};
    return message ? errorOfKind('invalid_input', `${place}: ${message}`, keys) : (input as JsonObject);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return errorOfKind(error.kind, `${place}: ${error.message}`, error.detail);
  }
}
