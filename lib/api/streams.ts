const CHUNK_LENGTH = 256 * 1024;

/** Reads nothing until it is itself read. */
export const toStream = (chunks: AsyncGenerator<Uint8Array>): ReadableStream<Uint8Array> =>
  new ReadableStream(
    {
      async pull(controller) {
        const { done, value } = await chunks.next();
        if (done) controller.close();
        else controller.enqueue(value);
      },
      cancel: async () => void (await chunks.return(undefined)),
    },
    { highWaterMark: 0 },
  );

const isAsyncIterable = (value: unknown): value is AsyncIterable<unknown> =>
  typeof value === 'object' && value !== null && Symbol.asyncIterator in value;

/** A list, or a key of an object, may be an async iterable. */
async function* jsonParts(value: object): AsyncGenerator<string> {
  const isList = isAsyncIterable(value);
  let separator = '';
  yield isList ? '[' : '{';
  if (isList) {
    for await (const item of value) {
      yield separator + JSON.stringify(item);
      separator = ',';
    }
  } else {
    for (const [key, item] of Object.entries(value)) {
      yield `${separator}${JSON.stringify(key)}:`;
      yield* isAsyncIterable(item) ? jsonParts(item) : [JSON.stringify(item ?? null)];
      separator = ',';
    }
  }
  yield isList ? ']' : '}';
}

/** JSON that is made only as fast as the client reads it. What fits in one chunk goes as an ordinary reply. */
export async function streamJson(value: object, headers?: Record<string, string>): Promise<Response> {
  const parts = jsonParts(value);
  async function nextChunk(): Promise<string> {
    let text = '';
    for (let part = await parts.next(); !part.done; part = await parts.next()) {
      text += part.value;
      if (text.length >= CHUNK_LENGTH) break;
    }
    return text;
  }
  const first = await nextChunk();
  async function* chunks(): AsyncGenerator<Uint8Array> {
    for (let text = first; text !== ''; text = await nextChunk()) yield Buffer.from(text);
  }
  const body = first.length < CHUNK_LENGTH ? first : toStream(chunks());
  return new Response(body, { headers: { 'content-type': 'application/json', ...headers } });
}
