import { useMutation } from '@tanstack/react-query';
import { checkFiles, isSkipped } from '@/lib/format/files.ts';
import { FormDialog } from '../ui/dialog.tsx';
import { TextField } from '../ui/field.tsx';
import type { Files } from './draft-files.ts';

function checkPath(path: string, files: Files): string | undefined {
  if (files.has(path)) return `There is a ${path} already.`;
  if (isSkipped(path)) return `${path} is taken for a tool's litter, and would not be published.`;
  return checkFiles([...files.values(), { path, bytes: new Uint8Array(), mode: 0 }])[0]?.message;
}

export function NewFileDialog({ files, onAdd, onClose }: { files: Files; onAdd(path: string): void; onClose(): void }) {
  const add = useMutation({
    async mutationFn(form: FormData) {
      const path = String(form.get('path')).trim();
      const fault = checkPath(path, files);
      if (fault) throw new Error(fault);
      onAdd(path);
    },
    onSuccess: onClose,
  });
  return (
    <FormDialog title="New file" act="Add" mutation={add} onClose={onClose}>
      <TextField label="Path" name="path" required hint="Inside the skill's folder, such as assets/reply.md" />
    </FormDialog>
  );
}
