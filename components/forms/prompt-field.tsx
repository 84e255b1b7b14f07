import clsx from 'clsx';
import { type ReactNode, useId } from 'react';
import type { ValueType } from '@/lib/format/values.ts';
import { Kbd } from '../ui/kbd.tsx';
import type { Choice, Prompt } from './prompts.ts';

const PLACEHOLDERS: Partial<Record<ValueType, string>> = { object: 'JSON: { … }', 'list[*]': 'JSON: [ … ]' };

/** What a review adds to a question. */
export interface Annotations {
  underPrompt?(name: string): ReactNode;
  besideChoice?(name: string, choice: Choice): ReactNode;
}

interface Props extends Annotations {
  prompt: Prompt;
  text?: string;
  fault?: string;
  onChange(text: string): void;
}

export function PromptField({ prompt, text, fault, onChange, underPrompt, besideChoice }: Props) {
  const { name, type, help, choices } = prompt;
  const id = useId();
  const described = {
    'aria-labelledby': `${id}-name`,
    'aria-describedby': `${id}-help ${id}-fault`,
    'aria-invalid': Boolean(fault),
  };
  const isNumber = type === 'integer' || type === 'float';
  const Box = isNumber ? 'input' : 'textarea';
  return (
    <div data-prompt={name} className="space-y-1.5 only:[&_textarea]:min-h-24">
      <div>
        <p className="flex items-baseline gap-2 font-mono text-xs/5">
          <span id={`${id}-name`} className="font-semibold wrap-anywhere">
            {name}
          </span>
          <span className="text-muted">{type}</span>
        </p>
        <p id={`${id}-help`} className={clsx('wrap-anywhere', type && 'text-muted')}>
          {help}
        </p>
      </div>
      {underPrompt?.(name)}
      {choices ? (
        <div
          role="radiogroup"
          {...described}
          className={clsx('divide-y overflow-hidden rounded-md border', fault && 'border-bad')}
        >
          {choices.map((choice) => (
            <label
              key={choice.value}
              className="flex cursor-pointer items-start gap-x-2.5 px-3 py-1.5 hover:bg-hover max-sm:flex-wrap has-checked:bg-accent/8"
            >
              <input
                type="radio"
                name={id}
                aria-label={choice.label}
                checked={text === choice.value}
                onChange={() => onChange(choice.value)}
                className="mt-1 shrink-0"
              />
              <span className="min-w-0 flex-1 wrap-anywhere max-sm:contents">
                <span className="mr-2 flex-1 font-medium">{choice.label}</span>
                <span className="order-last basis-full text-muted max-sm:pl-6">{choice.detail}</span>
              </span>
              {besideChoice?.(name, choice)}
              <span className="text-muted">{choice.digit && <Kbd>{choice.digit}</Kbd>}</span>
            </label>
          ))}
        </div>
      ) : (
        <Box
          {...described}
          value={text ?? ''}
          onChange={(event) => onChange(event.target.value)}
          placeholder={type && PLACEHOLDERS[type]}
          spellCheck={type === 'string'}
          autoComplete="off"
          className={clsx(
            'control block w-full',
            isNumber ? 'max-w-60' : 'max-h-80 field-sizing-content supports-[field-sizing:content]:resize-none',
            type !== 'string' && 'font-mono text-xs/5',
          )}
        />
      )}
      <p id={`${id}-fault`} role="alert" className="text-bad empty:hidden">
        {fault}
      </p>
    </div>
  );
}
