'use client';

import { Copy } from 'lucide-react';
import { toast } from 'sonner';
import { IconButton } from './button.tsx';

async function copy(text: string): Promise<void> {
  try {
    await navigator.clipboard.writeText(text);
    toast('Copied');
  } catch {
    toast('The browser allows no copying here. Select the text instead.');
  }
}

export function CopyButton({ text, what }: { text: string; what: string }) {
  return <IconButton icon={Copy} label={`Copy ${what}`} onClick={() => copy(text)} />;
}

export function Snippet({ text, what = 'the command' }: { text: string; what?: string }) {
  return (
    <div className="flex items-start gap-2 rounded-md border bg-canvas p-1 pl-3 text-left">
      <code className="min-w-0 flex-1 py-1 text-xs/5 whitespace-pre-wrap wrap-anywhere">{text}</code>
      <CopyButton text={text} what={what} />
    </div>
  );
}
