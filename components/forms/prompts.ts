import { Refusal } from '@/lib/engine/refusal.ts';
import type { Field, Question } from '@/lib/format/schema.ts';
import type { Json, JsonObject, ValueType } from '@/lib/format/values.ts';
import { readTyped, readTypedAnswer } from '@/lib/protocol/typed-text.ts';

export interface Choice {
  /** As a branch spells it. */
  value: string;
  label: string;
  /** The digit that picks it. */
  digit?: string;
  detail?: string | null;
}

/** One value that a form asks for: typed in, or picked from `choices`. */
export interface Prompt {
  name: string;
  type?: ValueType;
  help?: string | null;
  choices?: Choice[];
  read(text: string): Json;
}

const yesOrNo = (yes?: string | null, no?: string | null): Choice[] => [
  { value: 'true', label: 'Yes', digit: '1', detail: yes },
  { value: 'false', label: 'No', digit: '2', detail: no },
];

export function questionChoices(question: Question): Choice[] {
  if (question.type === 'noul') return yesOrNo(question.criteria?.true, question.criteria?.false);
  const firstDigit = question.type === 'score' ? 0 : 1;
  return Object.entries(question.criteria).map(([value, detail], index) => ({
    value,
    label: question.type === 'score' ? `Level ${value}` : value,
    digit: index + firstDigit < 10 ? String(index + firstDigit) : undefined,
    detail,
  }));
}

export const promptForField = ({ name, type, description }: Field): Prompt => ({
  name,
  type,
  help: description,
  choices: type === 'boolean' ? yesOrNo() : undefined,
  read: (text) => readTyped(text, type, name),
});

export const promptForQuestion = (name: string, question: Question): Prompt => ({
  name,
  help: question.instructions,
  choices: questionChoices(question),
  read: (text) => readTypedAnswer(text, question, name),
});

export type Texts = ReadonlyMap<string, string>;

/** An empty box is the empty string, but a choice that was not made is no answer. */
export function readForm(prompts: readonly Prompt[], texts: Texts): { values: JsonObject; faults: Texts } {
  const values: JsonObject = {};
  const faults = new Map<string, string>();
  for (const { name, choices, read } of prompts) {
    try {
      if (choices && !texts.has(name)) faults.set(name, `Choose an answer for ${name}.`);
      else values[name] = read(texts.get(name) ?? '');
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      faults.set(name, error.message);
    }
  }
  return { values, faults };
}

/** The texts that would be read back as these values. */
export const toTexts = (values: JsonObject): Texts =>
  new Map(
    Object.entries(values).map(([name, value]) => [
      name,
      typeof value === 'string' ? value : JSON.stringify(value, null, 2),
    ]),
  );
