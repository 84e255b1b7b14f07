'use client';

import { useQuery } from '@tanstack/react-query';
import { procedureQuery } from '../api/catalog.ts';
import { Loaded } from '../ui/loaded.tsx';
import { Page } from '../ui/page.tsx';
import { useUrlState } from '../ui/use-url-state.ts';
import { StartForm } from './start-form.tsx';

export function StartScreen() {
  const [{ name = '' }] = useUrlState<'name'>();
  return (
    <Page title={`Run ${name}`}>
      <Loaded query={useQuery(procedureQuery(name))}>{(info) => <StartForm info={info} />}</Loaded>
    </Page>
  );
}
