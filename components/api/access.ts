import { queryOptions, useQuery } from '@tanstack/react-query';
import type { AdminEntry, Principal, Token, WhoAmI } from '@/lib/protocol/access/access.ts';
import { type Action, isAllowed, type Resource } from '@/lib/protocol/access/authorize.ts';
import { get } from './http.ts';

export const ACCESS = ['access'];

export const meQuery = queryOptions({ queryKey: [...ACCESS, 'me'], queryFn: () => get<WhoAmI>('/access/me') });
export const usersQuery = queryOptions({
  queryKey: [...ACCESS, 'users'],
  queryFn: () => get<Principal[]>('/access/users'),
});
export const tokensQuery = queryOptions({
  queryKey: [...ACCESS, 'tokens'],
  queryFn: () => get<Token[]>('/access/tokens'),
});
export const recentLogQuery = queryOptions({
  queryKey: [...ACCESS, 'log'],
  queryFn: () => get<AdminEntry[]>('/access/log', { limit: 20 }),
});

export interface Me extends WhoAmI {
  /** Decides which controls to show. The server decides what is allowed. */
  can<Name extends Action>(action: Name, ...resource: Resource<Name>): boolean;
}

/** For use inside the shell, which shows no screen until it knows who is there. */
export function useMe(): Me {
  const me = useQuery(meQuery).data as WhoAmI;
  return { ...me, can: (action, ...resource) => isAllowed(me, action, ...resource) };
}
