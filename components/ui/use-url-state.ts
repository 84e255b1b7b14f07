import { usePathname, useSearchParams } from 'next/navigation';
import { useCallback } from 'react';
import { withParams } from '../api/http.ts';

export type UrlState<Key extends string> = Partial<Record<Key, string>>;
export type SetUrlState<Key extends string> = (changes: UrlState<Key>, how?: 'push' | 'replace') => void;

/** State that lives in the query string, so that every view can be linked to. Changing it asks nothing of the server. */
export function useUrlState<Key extends string>(): [UrlState<Key>, SetUrlState<Key>] {
  const pathname = usePathname();
  const set = useCallback<SetUrlState<Key>>(
    (changes, how = 'replace') => {
      const current = Object.fromEntries(new URLSearchParams(location.search));
      history[`${how}State`](null, '', withParams(pathname, { ...current, ...changes }));
    },
    [pathname],
  );
  return [Object.fromEntries(useSearchParams()) as UrlState<Key>, set];
}
