import { type QueryClient, type QueryKey, useQueryClient } from '@tanstack/react-query';
import { useEffect, useState, useSyncExternalStore } from 'react';
import type { RunSummary } from '@/lib/protocol/runs/runs.ts';
import { ACCESS } from './access.ts';
import { CATALOG } from './catalog.ts';
import { RUN_LISTS } from './runs.ts';

const RECONNECT_MS = 2_000;
const RUN_EVERY_MS = 100;
const LISTS_EVERY_MS = 1_000;

/**
 * Refetches what is marked, at most once in `everyMs`. A fetch in flight may have read the store before the
 * change, so its key stays marked until it has landed.
 */
function refresher(client: QueryClient, everyMs: number): { mark(key: QueryKey): void; stop(): void } {
  const marked = new Map<string, QueryKey>();
  const timer = setInterval(() => {
    for (const [id, queryKey] of marked) {
      if (client.isFetching({ queryKey }) > 0) continue;
      marked.delete(id);
      client.invalidateQueries({ queryKey });
    }
  }, everyMs);
  return { mark: (key) => marked.set(key.join('/'), key), stop: () => clearInterval(timer) };
}

/** Events only say what to fetch again, so none can be applied twice, and a missed one is made up for. */
function listen(client: QueryClient, onConnected: (isConnected: boolean) => void): () => void {
  const [soon, lists] = [refresher(client, RUN_EVERY_MS), refresher(client, LISTS_EVERY_MS)];
  let source: EventSource;
  let reconnect: ReturnType<typeof setTimeout>;

  function connect(): void {
    source = new EventSource('/events');
    source.addEventListener('open', () => {
      onConnected(true);
      for (const key of [['run'], RUN_LISTS, CATALOG]) soon.mark(key);
    });
    source.addEventListener('run', ({ data }) => {
      const key = ['run', (JSON.parse(data) as RunSummary).run_id];
      if (client.getQueryState(key)) soon.mark(key);
      lists.mark(RUN_LISTS);
    });
    source.addEventListener('catalog', () => {
      for (const key of [CATALOG, ACCESS]) soon.mark(key);
    });
    // The browser would give up for good after a proxy's 502.
    source.addEventListener('error', () => {
      source.close();
      onConnected(false);
      // The stream also ends with the session, which asking who we are finds out.
      soon.mark(ACCESS);
      reconnect = setTimeout(connect, RECONNECT_MS);
    });
  }

  connect();
  return () => {
    source.close();
    clearTimeout(reconnect);
    soon.stop();
    lists.stop();
  };
}

function onVisibilityChange(notify: () => void): () => void {
  document.addEventListener('visibilitychange', notify);
  return () => document.removeEventListener('visibilitychange', notify);
}

/** Keeps every screen current, and says whether it can. Hidden tabs let go: a browser allows a host six connections. */
export function useLiveUpdates(isWanted: boolean): boolean {
  const client = useQueryClient();
  const [isConnected, setIsConnected] = useState(true);
  const isVisible = useSyncExternalStore(onVisibilityChange, () => !document.hidden);
  useEffect(() => (isWanted && isVisible ? listen(client, setIsConnected) : undefined), [client, isWanted, isVisible]);
  return isConnected;
}
