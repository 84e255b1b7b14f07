import clsx from 'clsx';
import type { ComponentProps } from 'react';

/** Takes focus, so that it can be scrolled by keyboard. */
export function ScrollBox({ className, ...rest }: ComponentProps<'div'>) {
  // biome-ignore lint/a11y/noNoninteractiveTabindex: Safari gives a scrolling box no focus of its own
  return <div tabIndex={0} className={clsx('relative overflow-auto -outline-offset-2', className)} {...rest} />;
}
