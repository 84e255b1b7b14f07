'use client';

import { MutationCache, QueryCache, QueryClient, QueryClientProvider } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { links } from '../shell/links.ts';
import { isRefusal } from './http.ts';

function onError(error: Error): void {
  if (isRefusal(error, 'invalid_token') || isRefusal(error, 'missing_token')) {
    location.assign(links.signIn({ next: location.pathname + location.search, ended: 'yes' }));
  }
}

const retry = (failures: number, error: Error): boolean => failures < 2 && isRefusal(error, 'unavailable');

const newClient = (): QueryClient =>
  new QueryClient({
    queryCache: new QueryCache({ onError }),
    mutationCache: new MutationCache({ onError }),
    // A server on this machine is there even when the browser thinks itself offline.
    defaultOptions: {
      queries: { retry, staleTime: 5_000, networkMode: 'always' },
      mutations: { networkMode: 'always' },
    },
  });

export function ApiProvider({ children }: { children: ReactNode }) {
  const [client] = useState(newClient);
  return <QueryClientProvider client={client}>{children}</QueryClientProvider>;
}
