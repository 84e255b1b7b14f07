import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import type { CreatedToken, Token } from '@/lib/protocol/access/access.ts';
import { useMe, usersQuery } from '../api/access.ts';
import { path, send } from '../api/http.ts';
import { Snippet } from '../ui/copy.tsx';
import { Dialog, FormDialog } from '../ui/dialog.tsx';
import { Select, TextField } from '../ui/field.tsx';
import { Notice } from '../ui/notice.tsx';
import { ScopeChoices } from './scopes.tsx';
import { useAccessChange } from './use-access-change.ts';

export function CreateTokenDialog({ onClose }: { onClose(): void }) {
  const users = useQuery(usersQuery).data?.filter(({ disabled }) => !disabled) ?? [];
  const [principal, setPrincipal] = useState(useMe().actor.name);
  const scopes = users.find(({ name }) => name === principal)?.scopes ?? [];
  const create = useAccessChange((form) =>
    send<CreatedToken>('POST', '/access/tokens', {
      principal,
      label: form.get('label'),
      scopes: form.getAll('scopes'),
      expires_in_days: Number(form.get('days')) || undefined,
    }),
  );
  if (create.data) {
    return (
      <Dialog title={`A token for ${principal}`} onClose={onClose}>
        <Notice tone="warn">Copy it now. The server keeps only its hash, and cannot show it again.</Notice>
        <Snippet text={create.data.token} what="the token" />
      </Dialog>
    );
  }
  return (
    <FormDialog title="Make a token" act="Make the token" mutation={create} onClose={onClose}>
      <div className="grid gap-1">
        <span className="font-medium">Belongs to</span>
        <Select
          label="Belongs to"
          value={principal}
          options={users.map(({ name }) => [name, name])}
          onChange={setPrincipal}
        />
      </div>
      <TextField label="Label" name="label" maxLength={200} autoComplete="off" hint="Where it will be used." />
      <TextField label="Days until it expires" name="days" type="number" min={1} max={36_500} placeholder="Never" />
      <ScopeChoices key={principal} offered={scopes} chosen={scopes} />
    </FormDialog>
  );
}

export function RevokeTokenDialog({ token, onClose }: { token: Token; onClose(): void }) {
  const revoke = useAccessChange(() => send('POST', path`/access/tokens/${token.id}/revoke`), onClose);
  return (
    <FormDialog title={`Revoke ${token.label || token.id}?`} act="Revoke" danger mutation={revoke} onClose={onClose}>
      <p>This token of {token.principal} stops working at once, with every session that it opened.</p>
    </FormDialog>
  );
}
