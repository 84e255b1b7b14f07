import { Dialog } from '../ui/dialog.tsx';
import { Kbd, MODIFIER } from '../ui/kbd.tsx';
import { Part } from '../ui/page.tsx';
import { SECTIONS } from './sections.ts';

const GROUPS: Record<string, Record<string, string>> = {
  Anywhere: { 'Jump to a procedure or run': `${MODIFIER} K`, 'Search this screen': '/', 'Show this list': '?' },
  'Go to': Object.fromEntries(SECTIONS.map(({ label, key }) => [label, `G ${key.toUpperCase()}`])),
  'Lists, steps and the inbox': { Next: 'J', Previous: 'K', Open: 'Enter', 'Open or close all steps': 'E' },
  Forms: {
    'Go to the first field': 'Enter',
    'Pick a choice, and move on': '1…9',
    Send: `${MODIFIER} Enter`,
    'Leave the field': 'Esc',
  },
};

export function ShortcutsDialog({ onClose }: { onClose(): void }) {
  return (
    <Dialog title="Keyboard shortcuts" wide onClose={onClose}>
      <div className="grid gap-x-10 gap-y-5 sm:grid-cols-2">
        {Object.entries(GROUPS).map(([title, shortcuts]) => (
          <Part key={title} title={title}>
            {Object.entries(shortcuts).map(([what, keys]) => (
              <p key={what} className="flex items-center gap-1">
                <span className="flex-1">{what}</span>
                {keys.split(' ').map((key) => (
                  <Kbd key={key}>{key}</Kbd>
                ))}
              </p>
            ))}
          </Part>
        ))}
      </div>
    </Dialog>
  );
}
