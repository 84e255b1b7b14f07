// The body of ReaderThread. It is plain JavaScript because a thread loads it from here, whatever bundled the rest.
const { parentPort, workerData } = require('node:worker_threads');
const { DatabaseSync } = require('node:sqlite');

const database = new DatabaseSync(workerData, { readOnly: true });

/** @typedef {import('node:sqlite').SQLOutputValue} Value */
/** @typedef {import('./history.ts').Total<Value[]>} Total */

/** @type {Map<string, Total>} Of the query that is running. */
const totals = new Map();

// Adds up amounts by their columns, for runs that come newest first, and names the first `most` that give their id.
// GROUP BY would sort the whole window, which takes three times as long.
database.aggregate('totals', {
  varargs: true,
  start: () => {
    totals.clear();
    return null;
  },
  step(_, amount, pk, id, most, ...columns) {
    const [key, position] = [columns.join('\0'), Number(pk)];
    const found = totals.getOrInsertComputed(key, () => ({ columns, total: 0, first: 0, last: position, runs: [] }));
    found.total += Number(amount);
    found.first = position;
    if (typeof id === 'string' && found.runs.length < Number(most)) found.runs.push({ id, position });
    return null;
  },
  result: () => JSON.stringify([...totals.values()]),
});

parentPort?.on('message', (/** @type {{ sql: string, parameters: Value[], givesJson: boolean } | null} */ query) => {
  if (!query) {
    database.close();
    parentPort?.close();
    return;
  }
  try {
    const statement = database.prepare(query.sql);
    // JSON crosses between threads faster than many small objects do.
    const json = query.givesJson
      ? statement.get(...query.parameters)?.json
      : JSON.stringify(statement.all(...query.parameters));
    parentPort?.postMessage({ json });
  } catch (error) {
    parentPort?.postMessage({ error: String(error) });
  }
});
