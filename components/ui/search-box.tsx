import { Search } from 'lucide-react';
import { useEffect, useEffectEvent, useRef, useState } from 'react';
import { Kbd } from './kbd.tsx';
import { useKey } from './use-key.ts';
import { useSettled } from './use-settled.ts';

interface Props {
  label: string;
  value: string;
  /** Called when typing pauses. */
  onChange(value: string): void;
  className?: string;
}

export function SearchBox({ label, value, onChange, className = '' }: Props) {
  const input = useRef<HTMLInputElement>(null);
  const [text, setText] = useState(value);
  const settled = useSettled(text);
  const report = useEffectEvent((typed: string) => typed !== value && onChange(typed));
  useEffect(() => void report(settled), [settled]);
  // The value may also change from outside, as on going back. That must not undo what is being typed.
  useEffect(() => {
    if (document.activeElement !== input.current) setText(value);
  }, [value]);
  useKey('/', () => input.current?.focus());
  return (
    <div className={`relative flex items-center ${className}`}>
      <Search className="pointer-events-none absolute left-2.5 size-3.5 text-muted" />
      <input
        ref={input}
        type="search"
        aria-label={label}
        placeholder={label}
        value={text}
        onChange={(event) => setText(event.target.value)}
        className="control w-full pl-8"
      />
      <span className="pointer-events-none absolute right-2 flex text-muted">{!text && <Kbd>/</Kbd>}</span>
    </div>
  );
}
