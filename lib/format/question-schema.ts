import * as z from 'zod';
import { isObject, readBoolean } from './values.ts';

export const mapOf = <Value extends z.ZodType>(key: z.ZodString, value: Value, least: number, noun: string) =>
  z
    .record(key, value)
    .refine((map) => Object.keys(map).length >= least, `needs at least ${least} ${noun}`)
    .meta({ minProperties: least });

const withBooleanKeys = (criteria: unknown): unknown =>
  isObject(criteria)
    ? Object.fromEntries(Object.entries(criteria).map(([key, text]) => [String(readBoolean(key) ?? key), text]))
    : criteria;

export const questionSchema = z.discriminatedUnion('type', [
  z
    .strictObject({
      type: z.literal('noul'),
      instructions: z.string(),
      criteria: z
        .preprocess(withBooleanKeys, z.strictObject({ true: z.string().nullish(), false: z.string().nullish() }))
        .nullish(),
    })
    .describe('A yes-or-no question; its answer is a boolean.'),
  z
    .strictObject({
      type: z.literal('choice'),
      instructions: z.string(),
      criteria: mapOf(z.string(), z.string().nullable(), 2, 'labels'),
    })
    .describe('Its answer is one of the labels.'),
  z
    .strictObject({ type: z.literal('score'), instructions: z.string(), criteria: z.array(z.string()).min(2).max(10) })
    .describe('Its answer is the number of a level, counted from 0.'),
]);
