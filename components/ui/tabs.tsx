import { Switch as RadixSwitch, ToggleGroup } from 'radix-ui';
import { useId } from 'react';
import type { Option } from './field.tsx';
import { Link } from './link.tsx';

interface Tab {
  label: string;
  href: string;
  isCurrent?: boolean;
}

export function LinkTabs({ label, tabs }: { label: string; tabs: readonly Tab[] }) {
  return (
    <nav aria-label={label} className="-mb-px flex gap-5">
      {tabs.map(({ label: text, href, isCurrent }) => (
        <Link
          key={text}
          href={href}
          aria-current={isCurrent && 'page'}
          className="border-b-2 border-transparent pb-2 font-medium text-muted hover:text-ink aria-[current=page]:border-accent aria-[current=page]:text-ink"
        >
          {text}
        </Link>
      ))}
    </nav>
  );
}

interface SegmentsProps {
  label: string;
  value: string;
  options: readonly Option[];
  onChange(value: string): void;
}

export function Segments({ label, value, options, onChange }: SegmentsProps) {
  return (
    <ToggleGroup.Root
      type="single"
      aria-label={label}
      value={value}
      onValueChange={(chosen) => chosen && onChange(chosen)}
      className="inline-flex h-8 rounded-md border bg-hover p-0.5"
    >
      {options.map(([option, text]) => (
        <ToggleGroup.Item
          key={option}
          value={option}
          className="rounded px-2.5 font-medium whitespace-nowrap text-muted data-[state=on]:bg-surface data-[state=on]:text-ink data-[state=on]:shadow-xs"
        >
          {text}
        </ToggleGroup.Item>
      ))}
    </ToggleGroup.Root>
  );
}

export function Switch({ label, isOn, onChange }: { label: string; isOn: boolean; onChange(isOn: boolean): void }) {
  const id = useId();
  return (
    <span className="flex items-center gap-1.5">
      <RadixSwitch.Root
        id={id}
        checked={isOn}
        onCheckedChange={onChange}
        className="h-4 w-7 rounded-full bg-edge p-0.5 data-[state=checked]:bg-accent"
      >
        <RadixSwitch.Thumb className="block size-3 rounded-full bg-surface transition-transform data-[state=checked]:translate-x-3" />
      </RadixSwitch.Root>
      <label htmlFor={id} className="cursor-pointer text-xs font-medium whitespace-nowrap">
        {label}
      </label>
    </span>
  );
}
