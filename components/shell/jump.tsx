import { Search } from 'lucide-react';
import dynamic from 'next/dynamic';
import { useState } from 'react';
import { Button } from '../ui/button.tsx';
import { Kbd, MODIFIER } from '../ui/kbd.tsx';
import { useKey } from '../ui/use-key.ts';

const JumpDialog = dynamic(() => import('./jump-dialog.tsx'), { ssr: false });

export function Jump() {
  const [isOpen, setIsOpen] = useState(false);
  useKey('ctrl+k,meta+k', () => setIsOpen(true), { whileTyping: true });
  return (
    <>
      <Button variant="quiet" small aria-label={`Jump to, ${MODIFIER} K`} onClick={() => setIsOpen(true)}>
        <Search />
        <Kbd>{`${MODIFIER} K`}</Kbd>
      </Button>
      {isOpen && <JumpDialog onClose={() => setIsOpen(false)} />}
    </>
  );
}
