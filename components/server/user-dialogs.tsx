import { useState } from 'react';
import type { Principal } from '@/lib/protocol/access/access.ts';
import { SCOPES } from '@/lib/protocol/access/scopes.ts';
import { path, send } from '../api/http.ts';
import { FormDialog } from '../ui/dialog.tsx';
import { TextField } from '../ui/field.tsx';
import { Segments } from '../ui/tabs.tsx';
import { ScopeChoices } from './scopes.tsx';
import { useAccessChange } from './use-access-change.ts';

const KINDS = [
  ['user', 'A person'],
  ['service', 'A service'],
] as const;

const termsIn = (form: FormData): object => ({
  scopes: form.getAll('scopes'),
  password: form.get('password') || undefined,
});

const PasswordField = ({ label, hint }: { label: string; hint: string }) => (
  <TextField
    label={label}
    name="password"
    type="password"
    autoComplete="new-password"
    minLength={10}
    hint={`At least 10 characters. ${hint}`}
  />
);

export function AddUserDialog({ onClose }: { onClose(): void }) {
  const [kind, setKind] = useState('user');
  const add = useAccessChange(
    (form) => send('POST', '/access/users', { name: form.get('name'), kind, ...termsIn(form) }),
    onClose,
  );
  return (
    <FormDialog title="Add a user" act="Add" mutation={add} onClose={onClose}>
      <TextField label="Name" name="name" required autoComplete="off" />
      <Segments label="Kind" value={kind} options={KINDS} onChange={setKind} />
      {kind === 'user' && <PasswordField label="Password" hint="Without one, they need a token to sign in." />}
      <ScopeChoices offered={SCOPES} chosen={['run']} />
    </FormDialog>
  );
}

interface Props {
  user: Principal;
  onClose(): void;
}

export function EditUserDialog({ user, onClose }: Props) {
  const change = useAccessChange((form) => send('POST', path`/access/users/${user.name}`, termsIn(form)), onClose);
  return (
    <FormDialog title={`Edit ${user.name}`} act="Save" mutation={change} onClose={onClose}>
      <ScopeChoices offered={SCOPES} chosen={user.scopes} />
      {user.kind === 'user' && <PasswordField label="New password" hint="Leave it empty to change nothing." />}
    </FormDialog>
  );
}

export function DisableUserDialog({ user, onClose }: Props) {
  const disable = useAccessChange(() => send('POST', path`/access/users/${user.name}/disable`), onClose);
  return (
    <FormDialog title={`Disable ${user.name}?`} act="Disable" danger mutation={disable} onClose={onClose}>
      <p>
        Their tokens and sessions stop working at once, and this cannot be undone. What they did stays on the record.
      </p>
    </FormDialog>
  );
}
