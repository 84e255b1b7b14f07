import { ChartColumn, History, Inbox, LayoutGrid, type LucideIcon, Play } from 'lucide-react';
import type { Scope } from '@/lib/protocol/access/scopes.ts';
import { links } from './links.ts';

export interface ConsoleSection {
  label: string;
  href: string;
  icon: LucideIcon;
  /** The paths that belong to it. */
  paths: RegExp;
  /** Pressed after G. */
  key: string;
  /** Any of these shows it. */
  scopes: Scope[];
}

export const SEES_RUNS: Scope[] = ['read', 'review', 'run'];
export const SEES_CATALOG: Scope[] = [...SEES_RUNS, 'work', 'publish'];

export const SECTIONS: readonly ConsoleSection[] = [
  {
    label: 'Catalog',
    href: links.catalog,
    icon: LayoutGrid,
    paths: /^\/console($|\/catalog|\/editor)/,
    key: 'c',
    scopes: SEES_CATALOG,
  },
  { label: 'Run', href: links.start(), icon: Play, paths: /^\/console\/run$/, key: 'r', scopes: ['run'] },
  { label: 'Inbox', href: links.inbox, icon: Inbox, paths: /^\/console\/inbox/, key: 'i', scopes: SEES_RUNS },
  { label: 'History', href: links.history(), icon: History, paths: /^\/console\/runs/, key: 'h', scopes: SEES_RUNS },
  {
    label: 'Governance',
    href: links.governance(),
    icon: ChartColumn,
    paths: /^\/console\/governance/,
    key: 'o',
    scopes: ['read'],
  },
];
