import { createInterface, type Interface } from 'node:readline';
import type { Question as Pause } from '../client/index.ts';
import { Refusal } from '../engine/refusal.ts';
import type { Question } from '../format/schema.ts';
import type { Json, JsonObject, ValueType } from '../format/values.ts';
import { readTyped, readTypedAnswer } from '../protocol/typed-text.ts';
import { indent, oneLine, paint, plain, tell } from './output.ts';

const BLOCK_MARK = '"""';

const HINTS: Record<ValueType, string> = {
  string: 'text',
  integer: 'integer',
  float: 'number',
  boolean: 'y/n',
  object: 'JSON object',
  'list[*]': 'JSON list',
};

interface Ask {
  name: string;
  hint: string;
  intro?: string;
  read(text: string): Json;
}

function askFor(name: string, question: Question): Ask {
  const options = Object.entries(question.criteria ?? {});
  const labelled = options.map(
    ([label, meaning]) =>
      `${question.type === 'noul' ? (label === 'true' ? 'y' : 'n') : label}${meaning ? `: ${meaning.trim()}` : ''}`,
  );
  return {
    name,
    hint: question.type === 'noul' ? HINTS.boolean : options.map(([label]) => label).join('/'),
    intro: [
      question.instructions.trim(),
      ...(options.some(([, meaning]) => meaning) ? labelled.map((line) => indent(line)) : []),
    ].join('\n'),
    read: (text) => readTypedAnswer(text, question, name),
  };
}

/** Asks on stderr and reads stdin, a terminal or a pipe, so that stdout keeps its one JSON object. */
export class Prompter {
  readonly #terminal: Interface;
  readonly #lines: AsyncIterator<string>;
  #closed = false;

  constructor(signal: AbortSignal) {
    this.#terminal = createInterface({
      input: process.stdin,
      output: process.stderr,
      terminal: Boolean(process.stdin.isTTY && process.stderr.isTTY),
      signal,
    });
    this.#lines = this.#terminal[Symbol.asyncIterator]();
    // On a terminal, readline swallows Ctrl-C, which must still stop a script.
    this.#terminal.on('SIGINT', () => process.kill(process.pid, 'SIGINT'));
    this.#terminal.on('close', () => {
      this.#closed = true;
    });
  }

  close(): void {
    this.#terminal.close();
  }

  /** Each of these gives null if the input ends first. */
  fields(
    fields: readonly { name: string; type: ValueType; description?: string | null }[],
  ): Promise<JsonObject | null> {
    if (fields.some(({ type }) => type === 'string')) {
      tell(paint('dim', `For several lines of text, put ${BLOCK_MARK} on a line before them and on a line after.`));
    }
    return this.#askAll(
      fields.map(({ name, type, description }) => ({
        name,
        hint: HINTS[type],
        intro: description?.trim(),
        read: (text) => readTyped(text, type, name),
      })),
    );
  }

  async pause(pause: Pause): Promise<JsonObject | null> {
    tell(`\n${paint('bold', pause.step)} ${paint('dim', pause.paused.replace('_', ' '))}`);
    if (pause.paused === 'client_task') {
      tell(indent(plain(pause.task.trim())));
      for (const { path, description } of pause.references)
        tell(indent(plain(`Reference: ${path}\n  ${description.trim()}`)));
      for (const warning of pause.warnings ?? []) tell(indent(plain(`Warning: ${warning}`)));
      if (pause.declined) tell(indent(plain(`${pause.declined.model} declined this: ${pause.declined.reason}`)));
      return this.fields(Object.entries(pause.answer_with).map(([name, type]) => ({ name, type })));
    }
    for (const [key, value] of Object.entries(pause.state)) {
      tell(indent(plain(`${key}: ${typeof value === 'string' ? value : JSON.stringify(value)}`)));
    }
    if (pause.paused === 'decision')
      return this.#askAll(Object.entries(pause.questions).map(([name, question]) => askFor(name, question)));
    return this.#askAll(
      pause.review.map(({ question, reason }) => {
        const ask = askFor(question, pause.questions[question] as Question);
        const proposed = pause.proposed_answers[question] as Json;
        const intro = `${ask.intro}\nThe model says ${JSON.stringify(proposed)} (${reason}). Enter accepts that.`;
        return { ...ask, intro, read: (text) => (text.trim() ? ask.read(text) : proposed) };
      }),
    );
  }

  async #askAll(asks: readonly Ask[]): Promise<JsonObject | null> {
    const answers: JsonObject = {};
    for (const ask of asks) {
      if (ask.intro) tell(`\n${plain(ask.intro)}`);
      const answer = await this.#ask(ask);
      if (answer === undefined) return null;
      answers[ask.name] = answer;
    }
    return answers;
  }

  async #ask({ name, hint, read }: Ask): Promise<Json | undefined> {
    for (;;) {
      const text = await this.#text(`${paint('cyan', oneLine(name))} ${paint('dim', `(${oneLine(hint)})`)}: `);
      try {
        if (text === undefined) return undefined;
        const value = read(text);
        if (value !== '' || text !== '' || !this.#terminal.terminal) return value;
        // On a terminal, a bare Enter is more often a slip, or the blank line of a paste.
        const sure = await this.#line(`Leave ${oneLine(name)} empty? ${paint('dim', '(y/N)')}: `);
        if (sure === undefined) return undefined;
        if (/^y(es)?$/i.test(sure.trim())) return value;
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        tell(paint('red', plain(error.message)));
      }
    }
  }

  async #text(prompt: string): Promise<string | undefined> {
    const first = await this.#line(prompt);
    if (first?.trim() !== BLOCK_MARK) return first;
    const block: string[] = [];
    for (let line = await this.#line(''); line !== undefined; line = await this.#line('')) {
      if (line.trim() === BLOCK_MARK) return block.join('\n');
      block.push(line);
    }
    return undefined;
  }

  async #line(prompt: string): Promise<string | undefined> {
    this.#terminal.setPrompt(prompt);
    // A pipe may have ended with lines still to be read.
    if (this.#closed) process.stderr.write(prompt);
    else this.#terminal.prompt();
    const { value, done } = await this.#lines.next();
    if (prompt && (done || !this.#terminal.terminal)) tell('');
    return done ? undefined : value;
  }
}
