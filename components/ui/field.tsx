import clsx from 'clsx';
import { ChevronDown } from 'lucide-react';
import { type ComponentProps, useId } from 'react';

export function TextField({ label, hint, ...input }: ComponentProps<'input'> & { label: string; hint?: string }) {
  const id = useId();
  return (
    <div className="grid gap-1">
      <label htmlFor={id} className="font-medium">
        {label}
      </label>
      <input id={id} aria-describedby={hint && `${id}-hint`} className="control w-full" {...input} />
      {hint && (
        <p id={`${id}-hint`} className="text-xs text-muted">
          {hint}
        </p>
      )}
    </div>
  );
}

export type Option = readonly [value: string, label: string];

interface SelectProps {
  label: string;
  value: string;
  options: readonly Option[];
  onChange(value: string): void;
  className?: string;
}

/** The browser's own list, which works best on phones. A value from the URL that is not listed still shows. */
export function Select({ label, value, options, onChange, className }: SelectProps) {
  const listed = options.some(([option]) => option === value) ? options : [...options, [value, value] as const];
  return (
    <span className={clsx('relative inline-flex max-w-full min-w-0 items-center', className)}>
      <select
        aria-label={label}
        value={value}
        onChange={(event) => onChange(event.target.value)}
        className={clsx('control w-full appearance-none truncate pr-7 field-sizing-content', !value && 'text-muted')}
      >
        {listed.map(([option, text]) => (
          <option key={option} value={option} className="text-ink">
            {text}
          </option>
        ))}
      </select>
      <ChevronDown className="pointer-events-none absolute right-2 size-3.5 text-muted" />
    </span>
  );
}
