import { useQuery } from '@tanstack/react-query';
import { Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Principal } from '@/lib/protocol/access/access.ts';
import { usersQuery } from '../api/access.ts';
import { Badge } from '../ui/badge.tsx';
import { Button } from '../ui/button.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { Section } from '../ui/page.tsx';
import { type Column, Table } from '../ui/table.tsx';
import { ScopeBadges } from './scopes.tsx';
import { AddUserDialog, DisableUserDialog, EditUserDialog } from './user-dialogs.tsx';

/** The two that the server's settings stand for. A principal that someone added has a random id. */
const isBuiltIn = ({ id }: Principal): boolean => !/^[0-9a-f]{16}$/.test(id);

export function Users() {
  const [dialog, setDialog] = useState<ReactNode>();
  const close = (): void => setDialog(undefined);

  function actions(user: Principal): ReactNode {
    if (user.disabled || isBuiltIn(user)) return <Badge>{user.disabled ? 'Disabled' : 'Built in'}</Badge>;
    return (
      <span className="-mr-2 whitespace-nowrap">
        <Button variant="quiet" small onClick={() => setDialog(<EditUserDialog user={user} onClose={close} />)}>
          Edit
        </Button>
        <Button variant="quiet" small onClick={() => setDialog(<DisableUserDialog user={user} onClose={close} />)}>
          Disable
        </Button>
      </span>
    );
  }

  const columns: Column<Principal>[] = [
    { title: 'Name', cell: ({ name }) => <span className="font-medium">{name}</span> },
    { title: 'Kind', minor: true, cell: ({ kind }) => (kind === 'user' ? 'Person' : 'Service') },
    { title: 'Scopes', cell: ({ scopes }) => <ScopeBadges scopes={scopes} /> },
    { title: 'Manage', right: true, cell: actions },
  ];
  return (
    <Section
      title="Users"
      actions={
        <Button small onClick={() => setDialog(<AddUserDialog onClose={close} />)}>
          <Plus /> Add a user
        </Button>
      }
    >
      <Loaded query={useQuery(usersQuery)}>
        {(users) => <Table label="Users" columns={columns} rows={users} keyOf={({ id }) => id} />}
      </Loaded>
      {dialog}
    </Section>
  );
}
