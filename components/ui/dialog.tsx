import clsx from 'clsx';
import { X } from 'lucide-react';
import { Dialog as Radix } from 'radix-ui';
import type { ReactNode } from 'react';
import { Button, IconButton } from './button.tsx';
import { ErrorNotice } from './notice.tsx';

interface Props {
  title: string;
  wide?: boolean;
  onClose(): void;
  children: ReactNode;
}

/** Open for as long as it is mounted, so that what is typed in it starts afresh each time. */
export function Dialog({ title, wide, onClose, children }: Props) {
  return (
    <Radix.Root open onOpenChange={onClose}>
      <Radix.Portal>
        <Radix.Overlay className="fixed inset-0 z-40 overflow-y-auto bg-scrim px-3 py-[10vh]">
          <Radix.Content
            aria-describedby={undefined}
            className={clsx('card relative mx-auto p-5 shadow-2xl outline-none', wide ? 'max-w-2xl' : 'max-w-lg')}
          >
            <Radix.Title className="mb-4 pr-8 text-[15px] font-semibold wrap-anywhere">{title}</Radix.Title>
            <div className="space-y-4">{children}</div>
            <IconButton icon={X} label="Close" onClick={onClose} className="absolute top-4 right-3" />
          </Radix.Content>
        </Radix.Overlay>
      </Radix.Portal>
    </Radix.Root>
  );
}

interface FormProps extends Props {
  /** The submit button's label. */
  act: string;
  danger?: boolean;
  mutation: { isPending: boolean; error: Error | null; mutate(form: FormData): void };
}

export function FormDialog({ act, danger, mutation, children, ...dialog }: FormProps) {
  return (
    <Dialog {...dialog}>
      <form
        className="space-y-4"
        onSubmit={(event) => {
          event.preventDefault();
          mutation.mutate(new FormData(event.currentTarget));
        }}
      >
        {children}
        <ErrorNotice error={mutation.error} />
        <div className="flex justify-end gap-2">
          <Button onClick={dialog.onClose}>Go back</Button>
          <Button type="submit" variant={danger ? 'danger' : 'primary'} busy={mutation.isPending}>
            {act}
          </Button>
        </div>
      </form>
    </Dialog>
  );
}
