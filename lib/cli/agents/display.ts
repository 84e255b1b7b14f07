import type { Notes, RunEvent, RunProgress } from '../../agents/run/progress.ts';
import { readable, toText } from '../../agents/values.ts';
import { duration, indent, oneLine, paint, plain } from '../output.ts';

const REDRAW_MS = 100;
const MOST_LIVE_TASKS = 8;

/** The foot of a terminal, which is drawn over and over. */
export interface LiveArea {
  (text: string): void;
  clear(): void;
  done(): void;
}

const pinLines = ({ pins }: Notes): string[] =>
  [...pins.values()]
    .sort((a, b) => a.priority - b.priority)
    .map(({ label, content }) => `${label.replace(/:?\s*$/, ':')} ${content}`);

function liveLines(run: RunProgress): string[] {
  const width = Math.max(20, (process.stderr.columns || 80) - 2 * run.depth - 6);
  const brief = (notes: Notes, by: number): string[] =>
    pinLines(notes).map((pin) => indent(paint('dim', oneLine(pin, width)), by));
  const tasks = [...run.active].slice(0, MOST_LIVE_TASKS);
  return [
    `${paint('bold', oneLine(run.label, width))}  ${run.stage || `${run.done + run.failed}/${run.total}`}`,
    ...brief(run, 2),
    ...tasks.flatMap((task) => [
      `  ${paint('cyan', task.stage.padEnd(6))} ${oneLine(task.label, width - 4)}`,
      ...brief(task, 4),
    ]),
    ...(run.active.size > tasks.length ? [`  and ${run.active.size - tasks.length} more`] : []),
  ].map((line) => indent(line, 2 * run.depth));
}

/** Shows a run: what the agent gives on stdout, and everything about it on stderr. */
export class Display {
  readonly #verbose: boolean;
  readonly #isDry: boolean;
  readonly #live: LiveArea | undefined;
  /** Each run that is under way, and when it began. */
  readonly #runs = new Map<RunProgress, number>();
  #timer: NodeJS.Timeout | undefined;
  /** A question with no line end is waiting for its answer, and must not be drawn over. */
  #isMidLine = false;

  constructor({ verbose = false, isDry = false, live }: { verbose?: boolean; isDry?: boolean; live?: LiveArea }) {
    this.#isDry = isDry;
    this.#verbose = verbose;
    this.#live = live;
  }

  readonly tell = (event: RunEvent): void => {
    switch (event.type) {
      case 'run-start':
        this.#runs.set(event.run, performance.now());
        this.#timer ??= this.#live && setInterval(() => this.#draw(), REDRAW_MS);
        this.#draw();
        break;
      case 'run-end':
        this.#end(event.run);
        break;
      case 'task-end':
        this.#showPins(event.task);
        if (event.run.depth === 0) this.result(event.output);
        break;
      case 'prompt':
        for (const { role, text } of this.#verbose ? event.messages : [])
          this.#section(`${event.task.label}: ${role} message for ${event.model}`, text);
        break;
      case 'reply':
        if (this.#verbose) this.#section(`${event.task.label}: reply of ${event.info}`, event.content);
        break;
      case 'notice':
        this.note(event.text);
        break;
      case 'write':
        this.#write(event.stream, event.bytes);
    }
  };

  /** Text is printed. Other values are for After All, or for `--verbose`. */
  result(value: unknown): void {
    if (value === undefined || value === null || (typeof readable(value) !== 'string' && !this.#verbose)) return;
    const text = toText(value);
    this.#write('stdout', text.endsWith('\n') ? text : `${text}\n`);
  }

  note(text: string): void {
    this.#write('stderr', `${text}\n`);
  }

  #section(title: string, body: string): void {
    this.#write('stdout', `--- ${oneLine(title, 200)}\n${body.trimEnd()}\n\n`);
  }

  #showPins(notes: Notes): void {
    if (notes.pins.size > 0) this.note(`${notes.label}\n${indent(pinLines(notes).join('\n'))}`);
  }

  #end(run: RunProgress): void {
    const began = this.#runs.get(run) ?? 0;
    this.#runs.delete(run);
    this.#showPins(run);
    if (run.depth > 0) return;
    clearInterval(this.#timer);
    this.#timer = undefined;
    const { total, done, skipped, failed, tokens } = run;
    const counts = [
      total > 0 && `${done - skipped} of ${total} done`,
      skipped > 0 && `${skipped} skipped`,
      failed > 0 && `${failed} failed`,
      tokens.input + tokens.output > 0 && `${tokens.input} tokens in, ${tokens.output} out`,
      duration(performance.now() - began),
    ];
    this.note(`${oneLine(run.label)}${this.#isDry ? ' (dry run)' : ''}: ${counts.filter(Boolean).join(', ')}`);
    this.#live?.done();
  }

  #draw(): void {
    if (this.#isMidLine || !this.#live) return;
    const lines = [...this.#runs.keys()].flatMap(liveLines);
    // What does not fit would push the run's own line off the top.
    const room = Math.max(2, (process.stderr.rows || 24) - 1);
    this.#live((lines.length > room ? [...lines.slice(0, room - 1), '  …'] : lines).join('\n'));
  }

  /** A pipe or a file gets the very bytes. A terminal gets nothing that it would take for a command. */
  #write(name: 'stdout' | 'stderr', bytes: string | Buffer): void {
    if (bytes.length === 0) return;
    const stream = process[name];
    if (stream.isTTY) {
      this.#live?.clear();
      this.#isMidLine = !bytes.toString().endsWith('\n');
    }
    stream.write(stream.isTTY ? plain(bytes.toString()) : bytes);
  }
}
