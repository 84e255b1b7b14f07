'use client';

import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { LayoutGrid, SearchX } from 'lucide-react';
import { redirect } from 'next/navigation';
import { useState } from 'react';
import type { CatalogEntry } from '@/lib/protocol/catalog/catalog.ts';
import { useMe } from '../api/access.ts';
import { catalogQuery, searchQuery } from '../api/catalog.ts';
import { links } from '../shell/links.ts';
import { Button } from '../ui/button.tsx';
import { Snippet } from '../ui/copy.tsx';
import { Empty } from '../ui/empty.tsx';
import { counted } from '../ui/format.ts';
import { Loaded } from '../ui/loaded.tsx';
import { ErrorNotice } from '../ui/notice.tsx';
import { Page } from '../ui/page.tsx';
import { SearchBox } from '../ui/search-box.tsx';
import { useRowKeys } from '../ui/use-row-keys.ts';
import { useUrlState } from '../ui/use-url-state.ts';
import { ProcedureCard } from './procedure-card.tsx';
import { Publish } from './publish.tsx';

const AT_A_TIME = 24;

function Cards({ entries, words }: { entries: CatalogEntry[]; words: string }) {
  const [most, setMost] = useState(AT_A_TIME);
  const search = useQuery({ ...searchQuery(words), enabled: words !== '', placeholderData: keepPreviousData });
  // The server finds whole words, best first. Part of a name, as it is being typed, is found here.
  const ranked = (search.data ?? []).flatMap((hit) => entries.filter(({ name }) => name === hit.name));
  const found = words
    ? [...new Set([...ranked, ...entries.filter(({ name }) => name.includes(words.toLowerCase()))])]
    : entries;

  if (entries.length === 0) {
    return (
      <Empty
        icon={LayoutGrid}
        title="The catalog is empty"
        action={<Snippet text={'aip example billing-support --out .\naip publish ./billing-support'} />}
      >
        Publish a skill's folder, or begin with an example.
      </Empty>
    );
  }
  return (
    <>
      <ErrorNotice error={search.error} />
      {found.length === 0 && search.isSuccess && (
        <Empty icon={SearchX} title="No procedure matches">
          Nothing in the catalog mentions “{words}”.
        </Empty>
      )}
      <div className="grid grid-cols-1 gap-4 sm:grid-cols-2 lg:grid-cols-3">
        {found.slice(0, most).map((entry) => (
          <ProcedureCard key={entry.name} entry={entry} />
        ))}
      </div>
      {found.length > most && <Button onClick={() => setMost(most + AT_A_TIME)}>Show more</Button>}
    </>
  );
}

function Catalog() {
  const catalog = useQuery(catalogQuery);
  const [{ q = '' }, setUrl] = useUrlState<'q'>();
  const { can } = useMe();
  useRowKeys();
  return (
    <Page
      title="Catalog"
      detail={catalog.data ? counted(catalog.data.length, 'procedure') : '\u00a0'}
      actions={
        <>
          <SearchBox
            label="Search procedures"
            value={q}
            onChange={(typed) => setUrl({ q: typed })}
            className="w-56 md:w-72"
          />
          {can('catalog.change') && <Publish />}
        </>
      }
    >
      <Loaded query={catalog}>{(entries) => <Cards entries={entries} words={q.trim()} />}</Loaded>
    </Page>
  );
}

/** Everyone lands here, and one who is only an admin has no other screen than Server. */
export const CatalogScreen = () => (useMe().can('catalog.read') ? <Catalog /> : redirect(links.server));
