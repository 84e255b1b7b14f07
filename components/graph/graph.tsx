import type { ReactNode } from 'react';
import { Flow, type FlowProps } from './flow.tsx';

/** A pane of a Workspace that draws a procedure. */
export function Graph({ toolbar, ...flow }: FlowProps & { toolbar?: ReactNode }) {
  return (
    <section aria-label="Graph" className="flex h-[55vh] min-w-0 flex-col max-lg:border-y lg:h-auto lg:flex-1">
      {toolbar && (
        <div className="flex min-h-11 flex-wrap items-center gap-x-4 gap-y-2 border-b px-4 py-2.5 md:px-6 md:py-1.5">
          {toolbar}
        </div>
      )}
      <div className="relative flex-1">
        <div className="absolute inset-0">
          <Flow {...flow} />
        </div>
      </div>
    </section>
  );
}
