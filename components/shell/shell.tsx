'use client';

import { useQuery } from '@tanstack/react-query';
import { signOut } from 'next-auth/react';
import type { ReactNode } from 'react';
import { Toaster } from 'sonner';
import { meQuery } from '../api/access.ts';
import { Button } from '../ui/button.tsx';
import { Link } from '../ui/link.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { links } from './links.ts';
import { Logo } from './logo.tsx';

export function Shell({ children }: { children: ReactNode }) {
  return (
    <Loaded query={useQuery(meQuery)}>
      {({ actor }) => (
        <div className="flex h-dvh flex-col">
          <header className="flex h-12 shrink-0 items-center justify-between border-b bg-surface px-4">
            <Link href={links.catalog} className="flex items-center gap-2 font-semibold">
              <Logo size={22} /> Catalog
            </Link>
            <Button variant="quiet" onClick={() => signOut({ callbackUrl: links.signIn() })}>
              Sign out {actor.name}
            </Button>
          </header>
          <main className="min-h-0 flex-1 overflow-y-auto">{children}</main>
          <Toaster />
        </div>
      )}
    </Loaded>
  );
}
