import type { Counter, Gauge, Histogram, Registry } from 'prom-client';
import { authorize } from '../../protocol/access/authorize.ts';
import type { RunRow } from '../../store/store.ts';
import type { Caller } from '../access/caller.ts';
import type { Dispatcher } from '../due/dispatcher.ts';
import type { RunWriter } from '../runs/writer.ts';

interface Instruments {
  registry: Registry;
  calls: Histogram<'method' | 'route' | 'status'>;
  runs: Counter<'status'>;
  overdue: Gauge;
  failing: Gauge;
}

const MOST_NOTES_HELD = 1_000;
const BUCKETS = [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5, 30];

async function makeInstruments(): Promise<Instruments> {
  const { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } = (await import('prom-client')).default;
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
    overdue: new Gauge({ name: 'aip_due_work_overdue', help: 'Due work that should have been done by now', registers }),
    failing: new Gauge({ name: 'aip_due_work_failing', help: 'Overdue work whose last attempt failed', registers }),
  };
}

/** What this process has done, for Prometheus. The first notes are held back, so that its library adds nothing to start-up. */
export class Metrics {
  readonly #held: ((instruments: Instruments) => void)[] = [];
  readonly #dispatcher: Dispatcher;
  #instruments: Instruments | undefined;
  #loading: Promise<Instruments> | undefined;

  constructor({ commits }: RunWriter, dispatcher: Dispatcher) {
    this.#dispatcher = dispatcher;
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
    authorize(caller, 'monitoring.read');
    const [{ registry, overdue, failing }, report] = await Promise.all([
      this.#load(),
      this.#dispatcher.overdue(caller, 0),
    ]);
    overdue.set(report.overdue);
    failing.set(report.failing);
    return { text: await registry.metrics(), contentType: registry.contentType };
  }
}
