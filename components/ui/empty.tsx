import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';

interface Props {
  icon: LucideIcon;
  title: string;
  children?: ReactNode;
  action?: ReactNode;
}

export function Empty({ icon: Icon, title, children, action }: Props) {
  return (
    <div className="m-auto flex max-w-md flex-col items-center gap-1 px-4 py-14 text-center">
      <span className="card mb-2 grid size-10 place-items-center text-muted shadow-xs">
        <Icon className="size-5" />
      </span>
      <h2 className="text-[15px] font-semibold wrap-anywhere">{title}</h2>
      {children && <p className="text-balance text-muted wrap-anywhere">{children}</p>}
      {action && <div className="mt-3 max-w-full">{action}</div>}
    </div>
  );
}
