import { ChevronRight } from 'lucide-react';
import { Collapsible } from 'radix-ui';
import type { ReactNode } from 'react';

/** Its content is mounted, and so fetched, only once it is opened. */
export function Disclosure({ summary, children }: { summary: ReactNode; children: ReactNode }) {
  return (
    <Collapsible.Root>
      <Collapsible.Trigger className="group flex gap-1 rounded text-left wrap-anywhere">
        <ChevronRight className="mt-0.5 text-muted group-data-[state=open]:rotate-90" />
        <span>{summary}</span>
      </Collapsible.Trigger>
      <Collapsible.Content className="mt-1.5">{children}</Collapsible.Content>
    </Collapsible.Root>
  );
}
