import clsx from 'clsx';
import { LoaderCircle, type LucideIcon } from 'lucide-react';
import type { ComponentProps } from 'react';
import { Link } from './link.tsx';

const VARIANTS = {
  primary: 'bg-accent text-on-accent shadow-xs hover:bg-accent/90',
  plain: 'border bg-surface shadow-xs hover:bg-hover',
  quiet: 'text-muted hover:bg-hover hover:text-ink',
  danger: 'border border-bad/40 bg-surface text-bad hover:bg-bad/10',
};

interface Look {
  variant?: keyof typeof VARIANTS;
  small?: boolean;
}

export const buttonClass = ({ variant = 'plain', small }: Look = {}): string =>
  clsx(
    'inline-flex shrink-0 items-center justify-center gap-1.5 rounded-md font-medium whitespace-nowrap disabled:pointer-events-none disabled:opacity-50',
    small ? 'h-7 px-2 text-xs [&>svg]:size-3.5' : 'h-8 px-3',
    VARIANTS[variant],
  );

type ButtonProps = ComponentProps<'button'> & Look & { busy?: boolean };

export function Button({ variant, small, busy, disabled, className, children, ...rest }: ButtonProps) {
  return (
    <button
      type="button"
      disabled={disabled || busy}
      className={clsx(buttonClass({ variant, small }), className)}
      {...rest}
    >
      {busy && <LoaderCircle className="animate-spin" />}
      {children}
    </button>
  );
}

export function ButtonLink({ variant, small, className, ...rest }: ComponentProps<typeof Link> & Look) {
  return <Link className={clsx(buttonClass({ variant, small }), className)} {...rest} />;
}

export function IconButton({ icon: Icon, label, ...rest }: ButtonProps & { icon: LucideIcon; label: string }) {
  return (
    <Button variant="quiet" small aria-label={label} title={label} {...rest}>
      <Icon />
    </Button>
  );
}
