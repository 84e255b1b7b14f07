// The body of ReaderThread. It is plain JavaScript because a thread loads it from here, whatever bundled the rest.
const { parentPort, workerData } = require('node:worker_threads');
const Database = require('better-sqlite3');

const database = new Database(workerData, { readonly: true });

/** @typedef {Map<string, { key: string, total: number, first: number, last: number, runs: { id: string, position: number }[] }>} Totals */

// Adds up amounts by key, for runs that come newest first, and names the first `most` that give their id.
// GROUP BY would sort the whole window, which takes three times as long.
database.aggregate('totals', {
  start: () => /** @type {Totals} */ (new Map()),
  step: /** @type {() => void} */ (addTo),
  result: (totals) => JSON.stringify([...totals.values()]),
});

/**
 * @param {Totals} totals
 * @param {string} key
 * @param {number} amount
 * @param {number} position
 * @param {string | null} id
 * @param {number} most
 */
function addTo(totals, key, amount, position, id, most) {
  let found = totals.get(key);
  if (!found) {
    found = { key, total: 0, first: position, last: position, runs: [] };
    totals.set(key, found);
  }
  found.total += amount;
  found.first = position;
  if (id !== null && found.runs.length < most) found.runs.push({ id, position });
}

parentPort?.on('message', (/** @type {{ sql: string, parameters: unknown[], givesJson: boolean } | null} */ query) => {
  if (!query) {
    database.close();
    parentPort?.close();
    return;
  }
  try {
    const statement = database.prepare(query.sql);
    // JSON crosses between threads faster than many small objects do.
    const json = query.givesJson
      ? statement.pluck().get(query.parameters)
      : JSON.stringify(statement.all(query.parameters));
    parentPort?.postMessage({ json });
  } catch (error) {
    parentPort?.postMessage({ error: String(error) });
  }
});
