import type { Counter, Histogram, Registry } from 'prom-client';
import type { RunRow } from '../store/store.ts';
import { type Caller, demand } from './access/caller.ts';
import type { LiveRuns } from './runs/live-runs.ts';

interface Instruments {
  registry: Registry;
  calls: Histogram<'method' | 'route' | 'status'>;
  runs: Counter<'status'>;
}

const MOST_NOTES_HELD = 1_000;
const BUCKETS = [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5, 30];

async function makeInstruments(): Promise<Instruments> {
  const { Counter, collectDefaultMetrics, Histogram, Registry } = (await import('prom-client')).default;
  const registry = new Registry();
  collectDefaultMetrics({ register: registry });
  const registers = [registry];
  return {
    registry,
    calls: new Histogram({
      name: 'aip_call_seconds',
      help: 'API calls, by time to answer',
      labelNames: ['method', 'route', 'status'],
      buckets: BUCKETS,
      registers,
    }),
    runs: new Counter({
      name: 'aip_run_commits_total',
      help: 'Calls that moved a run, by the status that they left it in',
      labelNames: ['status'],
      registers,
    }),
  };
}

/** What this process has done, for Prometheus. The first notes are held back, so that its library adds nothing to start-up. */
export class Metrics {
  readonly #held: ((instruments: Instruments) => void)[] = [];
  #instruments: Instruments | undefined;
  #loading: Promise<Instruments> | undefined;

  constructor({ commits }: LiveRuns) {
    commits.on('row', ({ status }: RunRow) => this.#note(({ runs }) => runs.inc({ status })));
  }

  noteCall(method: string, route: string, status: number, milliseconds: number): void {
    this.#note(({ calls }) => calls.observe({ method, route, status }, milliseconds / 1000));
  }

  #note(record: (instruments: Instruments) => void): void {
    if (this.#instruments) record(this.#instruments);
    else if (this.#held.push(record) === MOST_NOTES_HELD) void this.#load();
  }

  #load(): Promise<Instruments> {
    this.#loading ??= makeInstruments().then((instruments) => {
      this.#instruments = instruments;
      for (const record of this.#held.splice(0)) record(instruments);
      return instruments;
    });
    return this.#loading;
  }

  async read(caller: Caller): Promise<{ text: string; contentType: string }> {
    demand(caller, 'read');
    const { registry } = await this.#load();
    return { text: await registry.metrics(), contentType: registry.contentType };
  }
}
