import { useQuery } from '@tanstack/react-query';
import { Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Token } from '@/lib/protocol/access/access.ts';
import { tokensQuery } from '../api/access.ts';
import { Badge } from '../ui/badge.tsx';
import { Button } from '../ui/button.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { Section } from '../ui/page.tsx';
import { type Column, Table } from '../ui/table.tsx';
import { Time } from '../ui/time.tsx';
import { ScopeBadges } from './scopes.tsx';
import { CreateTokenDialog, RevokeTokenDialog } from './token-dialogs.tsx';

export function Tokens() {
  const [dialog, setDialog] = useState<ReactNode>();
  const close = (): void => setDialog(undefined);

  function actions(token: Token): ReactNode {
    const hasExpired = token.expires_at !== null && Date.parse(token.expires_at) < Date.now();
    if (token.revoked || hasExpired) return <Badge>{token.revoked ? 'Revoked' : 'Expired'}</Badge>;
    return (
      <Button
        variant="quiet"
        small
        className="-mr-2"
        onClick={() => setDialog(<RevokeTokenDialog token={token} onClose={close} />)}
      >
        Revoke
      </Button>
    );
  }

  const columns: Column<Token>[] = [
    {
      title: 'Label',
      cell: ({ label, id }) => (
        <span className="font-medium wrap-anywhere" title={id}>
          {label || id}
        </span>
      ),
    },
    { title: 'Belongs to', cell: ({ principal }) => principal },
    { title: 'Scopes', minor: true, cell: ({ scopes }) => <ScopeBadges scopes={scopes} /> },
    { title: 'Made', minor: true, cell: ({ created_at }) => <Time at={created_at} /> },
    {
      title: 'Expires',
      minor: true,
      cell: ({ expires_at }) =>
        expires_at ? new Date(expires_at).toLocaleDateString(undefined, { dateStyle: 'medium' }) : 'Never',
    },
    { title: 'Manage', right: true, cell: actions },
  ];
  return (
    <Section
      title="Tokens"
      actions={
        <Button small onClick={() => setDialog(<CreateTokenDialog onClose={close} />)}>
          <Plus /> Make a token
        </Button>
      }
    >
      <Loaded query={useQuery(tokensQuery)}>
        {(tokens) =>
          tokens.length > 0 ? (
            <Table label="Tokens" columns={columns} rows={tokens} keyOf={({ id }) => id} />
          ) : (
            <p className="card px-4 py-3 text-muted">
              None yet. Give each agent and worker its own, so that the record says who acted.
            </p>
          )
        }
      </Loaded>
      {dialog}
    </Section>
  );
}
