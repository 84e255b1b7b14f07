import type { ReactNode } from 'react';

interface HeaderProps {
  title: ReactNode;
  /** Beside the title. */
  aside?: ReactNode;
  /** Under the title. */
  detail?: ReactNode;
  actions?: ReactNode;
}

function PageHeader({ title, aside, detail, actions }: HeaderProps) {
  return (
    <div className="flex flex-wrap items-center justify-between gap-x-6 gap-y-2">
      <div className="min-w-0 flex-1 basis-64">
        <div className="flex flex-wrap items-center gap-x-2.5 gap-y-1">
          <h1 className="text-lg font-semibold tracking-tight wrap-anywhere">{title}</h1>
          {aside}
        </div>
        {detail && <div className="mt-0.5 text-muted wrap-anywhere">{detail}</div>}
      </div>
      {actions && <div className="flex max-w-full flex-wrap items-center gap-2">{actions}</div>}
    </div>
  );
}

/** A screen that scrolls as one column. */
export function Page({ children, ...header }: HeaderProps & { children: ReactNode }) {
  return (
    <div className="mx-auto w-full max-w-7xl space-y-5 p-4 md:p-6">
      <PageHeader {...header} />
      {children}
    </div>
  );
}

/** A screen that fills the window, with panes that scroll on their own. On a phone they stack. */
export function Workspace({ tabs, children, ...header }: HeaderProps & { tabs?: ReactNode; children: ReactNode }) {
  return (
    <div className="flex flex-col lg:h-full">
      <div className="border-b bg-surface px-4 md:px-6">
        <div className="py-3">
          <PageHeader {...header} />
        </div>
        {tabs}
      </div>
      <div className="flex min-h-0 flex-1 flex-col lg:flex-row">{children}</div>
    </div>
  );
}

export function Section({ title, actions, children }: { title: string; actions?: ReactNode; children: ReactNode }) {
  return (
    <section aria-label={title} className="min-w-0 space-y-2">
      <div className="flex flex-wrap items-center justify-between gap-2">
        <h2 className="font-semibold">{title}</h2>
        {actions}
      </div>
      {children}
    </section>
  );
}

/** A labelled part of a section. */
export function Part({ title, children }: { title: string; children: ReactNode }) {
  return (
    <div className="min-w-0 space-y-1.5">
      <h3 className="caption">{title}</h3>
      {children}
    </div>
  );
}
