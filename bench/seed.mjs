// Fills a running server that has billing-support with runs, for trying pages and queries on a large store.
//   node bench/seed.mjs URL TOKEN [RUNS]
import { callsTo } from './support/product.mjs';
import { addRuns } from './support/workloads.mjs';

const [url = '', token = '', count = '100000'] = process.argv.slice(2);
await addRuns(callsTo(url, token), Number(count));
