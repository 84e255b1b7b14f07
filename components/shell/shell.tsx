'use client';

import { useQuery } from '@tanstack/react-query';
import { Lock, Server } from 'lucide-react';
import type { ReactNode } from 'react';
import { Toaster } from 'sonner';
import { meQuery, useMe } from '../api/access.ts';
import { Badge } from '../ui/badge.tsx';
import { Button, ButtonLink } from '../ui/button.tsx';
import { Empty } from '../ui/empty.tsx';
import { Link } from '../ui/link.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { Jump } from './jump.tsx';
import { links } from './links.ts';
import { LiveSwitch } from './live-switch.tsx';
import { Logo } from './logo.tsx';
import { Navigation } from './navigation.tsx';
import { UserMenu } from './user-menu.tsx';

function NoScopes() {
  return (
    <Empty
      icon={Lock}
      title="You have no access yet"
      action={<Button onClick={() => location.reload()}>Check again</Button>}
    >
      You are signed in as {useMe().actor.name}. An admin can give you scopes on the Server screen.
    </Empty>
  );
}

function Frame({ children }: { children: ReactNode }) {
  const { can, scopes, demo } = useMe();
  return (
    <div className="flex h-dvh flex-col max-md:pb-13">
      <a href="#screen" className="card absolute -top-20 left-2 z-50 px-3 py-1.5 focus:top-2">
        Skip to the content
      </a>
      <header className="flex h-12 shrink-0 items-center gap-2 border-b bg-surface px-4 md:px-6 lg:gap-4">
        <Link href={links.catalog} className="flex shrink-0 items-center gap-2 font-semibold tracking-tight">
          <Logo size={22} /> AIP
        </Link>
        {demo && <Badge tone="warn">Demo data</Badge>}
        <Navigation />
        <div className="ml-auto flex items-center gap-1">
          {can('run.list') && <LiveSwitch />}
          {can('catalog.read') && <Jump />}
          <ButtonLink href={links.server} variant="quiet" small aria-label={`Server ${location.host}`}>
            <Server /> <span className="max-w-48 truncate max-lg:hidden">{location.host}</span>
          </ButtonLink>
          <UserMenu />
        </div>
      </header>
      <main id="screen" className="relative min-h-0 flex-1 overflow-y-auto">
        {scopes.length > 0 ? children : <NoScopes />}
      </main>
      <Toaster
        mobileOffset={{ bottom: 64 }}
        toastOptions={{ unstyled: true, className: 'card w-full px-4 py-3 font-sans text-sm shadow-lg wrap-anywhere' }}
      />
    </div>
  );
}

export function Shell({ children }: { children: ReactNode }) {
  return <Loaded query={useQuery(meQuery)}>{() => <Frame>{children}</Frame>}</Loaded>;
}
