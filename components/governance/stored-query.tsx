import { useMutation, useQueryClient } from '@tanstack/react-query';
import { useRouter } from 'next/navigation';
import { useState } from 'react';
import type { QueryListing } from '@/lib/protocol/governance/governance.ts';
import { GOVERNANCE, listingQuery } from '../api/governance.ts';
import { path, send } from '../api/http.ts';
import { links } from '../shell/links.ts';
import { Button } from '../ui/button.tsx';
import { FormDialog } from '../ui/dialog.tsx';
import { TextField } from '../ui/field.tsx';
import { useScope } from './use-scope.ts';

const EXAMPLE = 'MATCH (r:Run)\nRETURN r.name AS name, count(r) AS runs\nORDER BY runs DESC';

export function StoreQueryDialog({ stored, onClose }: { stored?: QueryListing; onClose(): void }) {
  const [client, router, scope] = [useQueryClient(), useRouter(), useScope()];
  const store = useMutation({
    mutationFn: (form: FormData) =>
      send<QueryListing>('PUT', path`/governance/${String(form.get('name'))}`, {
        description: form.get('description'),
        cypher: form.get('cypher'),
      }),
    async onSuccess({ query }) {
      await client.invalidateQueries({ queryKey: GOVERNANCE });
      onClose();
      router.push(links.governance(query, scope));
    },
  });
  return (
    <FormDialog
      title={stored ? `Edit ${stored.query}` : 'Store a Cypher query'}
      act="Store"
      wide
      mutation={store}
      onClose={onClose}
    >
      <TextField
        label="Name"
        name="name"
        required
        defaultValue={stored?.query}
        readOnly={Boolean(stored)}
        hint="Lower case, with hyphens. A stored query of that name is replaced."
      />
      <TextField label="Description" name="description" defaultValue={stored?.description} />
      <label className="grid gap-1 font-medium">
        Cypher
        <textarea
          name="cypher"
          required
          rows={8}
          spellCheck={false}
          defaultValue={stored?.cypher}
          placeholder={EXAMPLE}
          className="control font-mono text-xs/5 font-normal"
        />
      </label>
      <p className="text-xs text-muted">
        It may only read, and anyone with the read scope can run it. It is given $name, $revision, $ids, $window and
        $limit. Columns called name, step, run_id and run_ids become links.
      </p>
    </FormDialog>
  );
}

export function StoredQueryActions({ stored }: { stored: QueryListing }) {
  const [client, router] = [useQueryClient(), useRouter()];
  const [dialog, setDialog] = useState<'edit' | 'remove'>();
  const close = (): void => setDialog(undefined);
  const remove = useMutation({
    mutationFn: (_: FormData) => send('DELETE', path`/governance/${stored.query}`),
    onSuccess() {
      client.setQueryData(listingQuery.queryKey, (listings) => listings?.filter(({ query }) => query !== stored.query));
      router.push(links.governance());
    },
  });
  return (
    <>
      <Button onClick={() => setDialog('edit')}>Edit</Button>
      <Button onClick={() => setDialog('remove')}>Remove</Button>
      {dialog === 'edit' && <StoreQueryDialog stored={stored} onClose={close} />}
      {dialog === 'remove' && (
        <FormDialog title={`Remove ${stored.query}?`} act="Remove" danger mutation={remove} onClose={close}>
          <p>It goes for everyone. Its text stays in the administrative log.</p>
        </FormDialog>
      )}
    </>
  );
}
