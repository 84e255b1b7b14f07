import clsx from 'clsx';
import type { ComponentProps } from 'react';
import { ScrollBox } from './scroll-box.tsx';

/** A side of a Workspace. Its width comes with `className`, for `lg` and up. */
export function Pane({ label, className, ...rest }: ComponentProps<'div'> & { label: string }) {
  return <ScrollBox role="region" aria-label={label} className={clsx('min-w-0 shrink-0', className)} {...rest} />;
}
