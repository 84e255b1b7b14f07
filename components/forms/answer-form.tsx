import { type FormEvent, type ReactNode, useRef, useState } from 'react';
import type { JsonObject } from '@/lib/format/values.ts';
import { Button } from '../ui/button.tsx';
import { Kbd, MODIFIER } from '../ui/kbd.tsx';
import { ErrorNotice } from '../ui/notice.tsx';
import { useKey } from '../ui/use-key.ts';
import { type Annotations, PromptField } from './prompt-field.tsx';
import { type Prompt, readForm, type Texts, toTexts } from './prompts.ts';

interface Props extends Annotations {
  prompts: readonly Prompt[];
  initial?: JsonObject;
  /** The submit button's label. */
  act: string | ((texts: Texts) => string);
  mutation: { isPending: boolean; error: Error | null; mutate(values: JsonObject): void };
  /** After the prompts. */
  children?: ReactNode;
}

/** Asks for typed values. Enter goes to its first field, a digit picks a choice and moves on, and Ctrl+Enter sends. */
export function AnswerForm({ prompts, initial = {}, act, mutation, children, ...annotations }: Props) {
  const form = useRef<HTMLFormElement>(null);
  const [texts, setTexts] = useState(() => toTexts(initial));
  const [hasTried, setHasTried] = useState(false);
  const faults = hasTried ? readForm(prompts, texts).faults : undefined;

  const fields = (): Element[] => [...(form.current?.querySelectorAll('[data-prompt]') ?? [])];
  const write = (name: string, text: string): void => setTexts((before) => new Map(before).set(name, text));

  function focus(index: number): void {
    const field = fields()[index];
    (field?.querySelector<HTMLElement>(':checked') ?? field?.querySelector<HTMLElement>('input, textarea'))?.focus();
  }

  function pick({ code }: KeyboardEvent): void {
    const index = Math.max(
      0,
      fields().findIndex((field) => field.contains(document.activeElement)),
    );
    const prompt = prompts[index];
    const choice = prompt?.choices?.find(({ digit }) => digit === code.at(-1));
    if (!prompt || !choice) return;
    write(prompt.name, choice.value);
    focus(index + 1);
  }

  function submit(event: FormEvent): void {
    event.preventDefault();
    const read = readForm(prompts, texts);
    setHasTried(true);
    if (read.faults.size > 0) focus(prompts.findIndex(({ name }) => read.faults.has(name)));
    else if (!mutation.isPending) mutation.mutate(read.values);
  }

  useKey('enter', () => focus(0));
  useKey('escape', () => form.current?.querySelector<HTMLElement>(':focus')?.blur(), { whileTyping: true });
  useKey('0,1,2,3,4,5,6,7,8,9', pick);
  useKey('ctrl+enter,meta+enter', ({ repeat }) => repeat || form.current?.requestSubmit(), { whileTyping: true });

  return (
    <form ref={form} onSubmit={submit} className="space-y-4">
      <div className="space-y-4">
        {prompts.map((prompt) => (
          <PromptField
            key={prompt.name}
            prompt={prompt}
            text={texts.get(prompt.name)}
            fault={faults?.get(prompt.name)}
            onChange={(text) => write(prompt.name, text)}
            {...annotations}
          />
        ))}
        {children}
      </div>
      <ErrorNotice error={mutation.error} />
      <div className="flex items-center gap-3">
        <Button type="submit" variant="primary" busy={mutation.isPending}>
          {typeof act === 'string' ? act : act(texts)}
        </Button>
        <span className="flex gap-1 text-muted">
          <Kbd>{MODIFIER}</Kbd>
          <Kbd>Enter</Kbd>
        </span>
      </div>
    </form>
  );
}
