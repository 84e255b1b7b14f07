import * as z from 'zod';

/** One page of a list. The API sends `items` as the body, and `next` in a Link header. */
export interface Page<Item> {
  items: Item[];
  next: string | null;
}

/** A number in a query string. */
export const queryNumber = (schema: z.ZodNumber) =>
  z.preprocess((text) => (typeof text === 'string' && text.trim() ? Number(text) : text), schema);

export const queryInt = (min: number, max: number) => queryNumber(z.int().min(min).max(max));

export const pageQuery = (fallback: number, most = 1_000) =>
  z.strictObject({ limit: queryInt(1, most).default(fallback), cursor: z.string().max(200).optional() });

export interface PageQuery {
  limit: number;
  cursor?: string;
}

/** `rows` holds one more than the limit where a further page exists. */
export function toPage<Item>(rows: readonly Item[], limit: number, cursorAfter: (last: Item) => string): Page<Item> {
  const items = rows.slice(0, limit);
  const last = items.at(-1);
  return { items, next: rows.length > limit && last !== undefined ? cursorAfter(last) : null };
}

/** Each page's items in turn. */
export async function* everyPage<Item>(
  read: (cursor: string | undefined) => Promise<Page<Item>>,
): AsyncGenerator<Item[]> {
  for (let cursor: string | null | undefined; cursor !== null; ) {
    const { items, next }: Page<Item> = await read(cursor);
    yield items;
    cursor = next;
  }
}
