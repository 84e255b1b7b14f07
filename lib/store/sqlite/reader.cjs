// The body of ReaderThread. It is plain JavaScript because a thread loads it from here, whatever bundled the rest.
const { parentPort, workerData } = require('node:worker_threads');
const { DatabaseSync } = require('node:sqlite');

const database = new DatabaseSync(workerData, { readOnly: true });

/** @typedef {import('node:sqlite').SQLOutputValue} Value */
/** @typedef {import('./history.ts').Total<Value[]>} Total */

/** @type {Map<string, Total>} Of the query that is running. */
const totals = new Map();

// Adds up amounts by their columns, for runs that come newest first, and names the first `most` that give their id.
// The columns come as one JSON array. Passing each apart, or sorting for GROUP BY, takes twice as long.
database.aggregate('totals', {
  start: () => {
    totals.clear();
    return null;
  },
  step(_, columns, amount, pk, id, most) {
    const position = Number(pk);
    const found = totals.getOrInsertComputed(String(columns), (key) => ({
      columns: JSON.parse(key),
      total: 0,
      first: position,
      last: position,
      runs: [],
    }));
    found.total += Number(amount);
    found.first = position;
    if (typeof id === 'string' && found.runs.length < Number(most)) found.runs.push({ id, position });
    return null;
  },
  result() {
    const json = JSON.stringify([...totals.values()]);
    totals.clear();
    return json;
  },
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
