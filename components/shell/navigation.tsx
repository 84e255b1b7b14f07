import { useQuery } from '@tanstack/react-query';
import { usePathname, useRouter } from 'next/navigation';
import { useMe } from '../api/access.ts';
import { inboxQuery } from '../api/runs.ts';
import { Link } from '../ui/link.tsx';
import { useKey } from '../ui/use-key.ts';
import { links } from './links.ts';
import { type ConsoleSection, SECTIONS } from './sections.ts';

function InboxCount() {
  const { data } = useQuery(inboxQuery({}));
  if (!data?.items.length) return null;
  return (
    <span className="rounded-full bg-accent px-1.5 text-[11px]/4 font-semibold text-on-accent tabular-nums max-md:absolute max-md:top-1 max-md:left-[55%]">
      {data.items.length}
      {data.hasMore && '+'}
    </span>
  );
}

function Item({ section: { label, href, icon: Icon, paths, key } }: { section: ConsoleSection }) {
  const router = useRouter();
  useKey(`g>${key}`, () => router.push(href));
  return (
    <Link
      href={href}
      aria-current={paths.test(usePathname()) && 'page'}
      className="relative flex items-center font-medium text-muted hover:text-ink max-md:flex-1 max-md:flex-col max-md:justify-center max-md:text-[11px] max-md:aria-[current=page]:text-accent md:h-8 md:gap-1.5 md:rounded-md md:px-2.5 md:aria-[current=page]:bg-hover md:aria-[current=page]:text-ink"
    >
      <Icon className="md:max-lg:hidden" />
      {label}
      {href === links.inbox && <InboxCount />}
    </Link>
  );
}

/** In the top bar, and on a phone at the foot of the screen. */
export function Navigation() {
  const { can } = useMe();
  return (
    <nav
      aria-label="Sections"
      className="flex max-md:fixed max-md:inset-x-0 max-md:bottom-0 max-md:z-30 max-md:h-13 max-md:border-t max-md:bg-surface md:gap-0.5"
    >
      {SECTIONS.filter(({ action }) => can(action)).map((section) => (
        <Item key={section.label} section={section} />
      ))}
    </nav>
  );
}
