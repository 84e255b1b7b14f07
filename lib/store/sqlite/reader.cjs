// The body of ReaderThread. It is plain JavaScript because a thread loads it from here, whatever bundled the rest.
const { parentPort, workerData } = require('node:worker_threads');
const Database = require('better-sqlite3');

const database = new Database(workerData, { readonly: true });

parentPort?.on('message', (/** @type {{ sql: string, parameters: unknown[] } | null} */ query) => {
  if (!query) {
    database.close();
    parentPort?.close();
    return;
  }
  try {
    // JSON crosses between threads faster than many small objects do.
    parentPort?.postMessage({ rows: JSON.stringify(database.prepare(query.sql).all(query.parameters)) });
  } catch (error) {
    parentPort?.postMessage({ error: String(error) });
  }
});
