import { FormDialog } from '../ui/dialog.tsx';

interface Props {
  title: string;
  act: string;
  /** What would be lost. */
  changesTo: string;
  onConfirm(): void;
  onClose(): void;
}

export function ConfirmLoss({ changesTo, onConfirm, ...dialog }: Props) {
  function mutate(): void {
    onConfirm();
    dialog.onClose();
  }
  return (
    <FormDialog {...dialog} danger mutation={{ isPending: false, error: null, mutate }}>
      <p className="wrap-anywhere">Your changes to {changesTo} are kept nowhere else.</p>
    </FormDialog>
  );
}
