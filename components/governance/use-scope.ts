import { type UrlState, useUrlState } from '../ui/use-url-state.ts';

export type QueryScope = UrlState<'name' | 'revision' | 'window'>;

/** Which runs the queries look at. It goes along from one governance screen to the next. */
export function useScope(): QueryScope {
  const [{ name, revision, window }] = useUrlState<keyof QueryScope>();
  return { name, revision, window };
}
