import { useQuery } from '@tanstack/react-query';
import { Command } from 'cmdk';
import { History, type LucideIcon, Play, Server, Workflow } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { useState } from 'react';
import { useMe } from '../api/access.ts';
import { catalogQuery } from '../api/catalog.ts';
import { Dialog } from '../ui/dialog.tsx';
import { links } from './links.ts';
import { SECTIONS } from './sections.ts';

const RUN_ID = /^[0-9a-f]{16}$/;
const MOST_SHOWN = 12;

export default function JumpDialog({ onClose }: { onClose(): void }) {
  const router = useRouter();
  const { can } = useMe();
  const [text, setText] = useState('');
  const names = useQuery(catalogQuery).data?.map(({ name }) => name) ?? [];
  const words = text.toLowerCase().split(/\s+/);

  const places: { label: string; href: string; icon: LucideIcon }[] = [
    ...SECTIONS.filter(({ action }) => can(action)),
    { label: 'Server', href: links.server, icon: Server },
    ...names.map((name) => ({ label: name, href: links.procedure(name), icon: Workflow })),
    ...(can('run.start') ? names : []).map((name) => ({
      label: `Run ${name}`,
      href: links.start({ name }),
      icon: Play,
    })),
  ].filter(({ label }) => words.every((word) => label.toLowerCase().includes(word)));
  if (RUN_ID.test(text.trim())) places.push({ label: `Open run ${text}`, href: links.run(text.trim()), icon: History });

  function go(href: string): void {
    onClose();
    router.push(href);
  }

  return (
    <Dialog title="Jump to" onClose={onClose}>
      <Command label="Jump to" shouldFilter={false} loop>
        <Command.Input
          value={text}
          onValueChange={setText}
          placeholder="A screen, a procedure or a run's id"
          className="control mb-2 w-full"
        />
        <Command.Empty className="py-6 text-center text-muted">Nothing has that name.</Command.Empty>
        <Command.List>
          {places.slice(0, MOST_SHOWN).map(({ label, href, icon: Icon }) => (
            <Command.Item
              key={href}
              value={href}
              onSelect={() => go(href)}
              className="flex h-8 cursor-pointer items-center gap-2 rounded px-2 aria-selected:bg-hover"
            >
              <Icon className="text-muted" /> <span className="truncate">{label}</span>
            </Command.Item>
          ))}
        </Command.List>
      </Command>
    </Dialog>
  );
}
