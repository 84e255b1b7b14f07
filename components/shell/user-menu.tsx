import { Check, Keyboard, LogOut, Monitor, Moon, Sun } from 'lucide-react';
import { DropdownMenu as Menu } from 'radix-ui';
import { useState } from 'react';
import { useMe } from '../api/access.ts';
import { useKey } from '../ui/use-key.ts';
import { ShortcutsDialog } from './shortcuts-dialog.tsx';
import { signOut } from './sign-out.ts';
import { setTheme, useChosenTheme } from './theme.ts';

const THEMES = [
  ['system', 'System theme', Monitor],
  ['light', 'Light', Sun],
  ['dark', 'Dark', Moon],
] as const;
const ITEM =
  'flex h-8 cursor-pointer items-center gap-2 rounded px-2 outline-none data-highlighted:bg-hover [&_svg]:text-muted';

export function UserMenu() {
  const { name } = useMe().actor;
  const theme = useChosenTheme();
  const [showsShortcuts, setShowsShortcuts] = useState(false);
  useKey('?', () => setShowsShortcuts(true));
  return (
    <>
      <Menu.Root modal={false}>
        <Menu.Trigger
          aria-label={`Account: ${name}`}
          className="ml-1 grid size-7 shrink-0 place-items-center rounded-full bg-accent/12 text-xs font-semibold text-accent uppercase"
        >
          {[...name][0]}
        </Menu.Trigger>
        <Menu.Portal>
          <Menu.Content align="end" sideOffset={6} className="card z-40 w-52 p-1 shadow-lg outline-none">
            <Menu.Label className="caption truncate px-2 py-1.5">Signed in as {name}</Menu.Label>
            <Menu.RadioGroup value={theme} onValueChange={setTheme} className="mb-1 border-y py-1">
              {THEMES.map(([value, label, Icon]) => (
                <Menu.RadioItem key={value} value={value} className={ITEM}>
                  <Icon /> {label}
                  <Menu.ItemIndicator className="ml-auto">
                    <Check />
                  </Menu.ItemIndicator>
                </Menu.RadioItem>
              ))}
            </Menu.RadioGroup>
            <Menu.Item className={ITEM} onSelect={() => setShowsShortcuts(true)}>
              <Keyboard /> Keyboard shortcuts
            </Menu.Item>
            <Menu.Item className={ITEM} onSelect={signOut}>
              <LogOut /> Sign out
            </Menu.Item>
          </Menu.Content>
        </Menu.Portal>
      </Menu.Root>
      {showsShortcuts && <ShortcutsDialog onClose={() => setShowsShortcuts(false)} />}
    </>
  );
}
