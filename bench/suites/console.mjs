// How soon each page can be used in Chromium, on a large store; and how the graph's layout grows with a procedure.
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium } from '@playwright/test';
import { build } from 'rolldown';
import installChromium, { launchOptions } from '../../scripts/chromium.mjs';
import { freshServer } from '../support/backend.mjs';
import { inTurns, limitRow, ms, quantile, ratioRow, timed, whole } from '../support/measure.mjs';
import { AIP, afterSuite, node, ROOT, scratch } from '../support/product.mjs';
import { addRuns, BILLING, skillOf, task, uploadOf } from '../support/workloads.mjs';

const TURNS = 5;
const USABLE_MS = 1_000;
const STEP = '.react-flow__node button';

/**
 * Each page: its address, and what it must show to be usable.
 * @param {string} runId
 */
const pagesOf = (runId) => ({
  Catalog: ['', '[aria-label^="Latest runs"]'],
  Procedure: ['/catalog/billing-support', STEP],
  'Procedure with traffic': ['/catalog/billing-support?traffic=on', '.react-flow__edgelabel-renderer b'],
  'Procedure of 200 steps': ['/catalog/long', STEP],
  'Source, to read': ['/catalog/billing-support/source', '[data-preview], .monaco-editor .view-line'],
  'Source, in Monaco': ['/catalog/billing-support/source?file=SKILL.md', '.monaco-editor .view-line'],
  Revisions: ['/catalog/billing-support/revisions', '[aria-label=Activity] li'],
  'Start a run': ['/run?name=billing-support', 'textarea'],
  Inbox: ['/inbox', '[aria-label="Current step"]'],
  History: ['/runs', 'tbody tr'],
  'History, filtered': ['/runs?name=billing-support&status=failed&actor=owner', 'tbody tr'],
  'A run': [`/runs/${runId}`, STEP],
  Governance: ['/governance', '[aria-label=Activity] a[href*=since]'],
  'A governance query': ['/governance/failing-scripts', 'tbody tr'],
  Server: ['/server', 'tbody tr'],
});

/**
 * Runs in the page, and notes when it first shows `selector` with nothing left loading.
 * @param {Record<string, string | undefined>} selectors by address
 */
function watch(selectors) {
  const selector = selectors[location.pathname + location.search];
  if (!selector) return;
  const usableAt = new Promise((resolve) => {
    const look = () =>
      document.querySelector(selector) && !document.querySelector('[aria-label=Loading]')
        ? resolve(performance.now())
        : requestAnimationFrame(look);
    look();
  });
  Object.assign(self, { usableAt });
}

/** @param {import('../support/backend.mjs').Options} options */
async function* pages(options) {
  const { url, call, env } = await freshServer(options);
  node(env, AIP, 'publish', BILLING);
  const chain = Array.from({ length: 199 }, (_, n) =>
    task(`step-${n}`, {}, { [`note_${n}`]: 'string' }, n < 198 ? `step-${n + 1}` : 'end'),
  );
  await call('/catalog', uploadOf(skillOf('long', chain)));
  await addRuns(call, options.stored);
  const [{ run_id }] = await call('/runs?status=done&order=oldest&limit=1');
  const all = Object.entries(pagesOf(run_id));

  installChromium();
  const browser = await chromium.launch(launchOptions());
  afterSuite(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  await page.goto(url + (await call('/access/links', {})).path);
  await page.waitForURL('**/console');
  await page.addInitScript(watch, Object.fromEntries(all.map(([, [address, shows]]) => [`/console${address}`, shows])));
  const devtools = await page.context().newCDPSession(page);

  for (const [name, [address]] of all) {
    await devtools.send('Network.clearBrowserCache');
    /** @type {number[]} */
    const times = [];
    while (times.length <= TURNS) {
      await page.goto('about:blank');
      await page.goto(`${url}/console${address}`, { waitUntil: 'commit' });
      times.push(Number(await (await page.waitForFunction('self.usableAt')).jsonValue()));
    }
    const [first = 0, ...later] = times;
    const row = limitRow(`${name}, ${whole(options.stored)} runs stored`, quantile(later, 0.5), USABLE_MS);
    yield { ...row, result: `${row.result} (${ms(first)} with an empty cache)` };
  }
}

/**
 * @param {string} name
 * @param {string[]} targets
 */
const step = (name, ...targets) => ({
  name,
  kind: targets.length > 1 ? 'router' : 'client_task',
  exits: targets.map((to) => ({ to, when: targets.length > 1 ? to : undefined })),
});

/** @type {Record<string, (n: number, at: (n: number) => string) => string[]>} Where the nth step leads. */
const SHAPES = {
  'a chain': (n, at) => [at(n + 1)],
  'stages with loops': (n, at) => [[at(n + 1)], [at(n + 1), at(n + 2), 'end'], [at(n - 2)], [at(n + 1)]][n % 4] ?? [],
  'a tree': (n, at) => [at(2 * n + 1), at(2 * n + 2)],
};

async function* layouts() {
  const file = path.join(scratch(), 'layout.mjs');
  await build({ input: path.join(ROOT, 'components/graph/layout.ts'), output: { file } });
  const { layOut } = await import(pathToFileURL(file).href);
  for (const [shape, targetsOf] of Object.entries(SHAPES)) {
    /** @param {number} size */
    const timing = (size) => {
      const at = (/** @type {number} */ n) => (n < size - 1 ? `step-${n}` : 'end');
      const steps = Array.from({ length: size }, (_, n) => step(at(n), ...(n < size - 1 ? targetsOf(n, at) : [])));
      return () => timed(() => layOut(steps));
    };
    const [large, small] = await inTurns(TURNS, timing(2_000), timing(200));
    yield ratioRow(`Layout of ${shape}, 2,000 steps against 200`, large, small, 12);
  }
}

/** @param {import('../support/backend.mjs').Options} options */
export default async function* consolePages(options) {
  yield* layouts();
  yield* pages(options);
}
