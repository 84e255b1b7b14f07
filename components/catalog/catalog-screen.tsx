'use client';

import { useQuery } from '@tanstack/react-query';
import { catalogQuery } from '../api/catalog.ts';
import { links } from '../shell/links.ts';
import { ButtonLink } from '../ui/button.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { Page } from '../ui/page.tsx';

export function CatalogScreen() {
  return (
    <Page title="Catalog">
      <Loaded query={useQuery(catalogQuery)}>
        {(entries) =>
          entries.map(({ name, description }) => (
            <article key={name} aria-label={name} className="card space-y-2 p-4">
              <h2 className="font-semibold">{name}</h2>
              <p className="text-muted">{description}</p>
              <ButtonLink href={links.start({ name })}>Run</ButtonLink>
            </article>
          ))
        }
      </Loaded>
    </Page>
  );
}
