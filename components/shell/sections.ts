import { ChartColumn, History, Inbox, LayoutGrid, type LucideIcon, Play } from 'lucide-react';
import type { ScopeAction } from '@/lib/protocol/access/authorize.ts';
import { links } from './links.ts';

export interface ConsoleSection {
  label: string;
  href: string;
  icon: LucideIcon;
  /** The paths that belong to it. */
  paths: RegExp;
  /** Pressed after G. */
  key: string;
  /** It is shown to those who may do this. */
  action: ScopeAction;
}

export const SECTIONS: readonly ConsoleSection[] = [
  {
    label: 'Catalog',
    href: links.catalog,
    icon: LayoutGrid,
    paths: /^\/console($|\/catalog|\/editor)/,
    key: 'c',
    action: 'catalog.read',
  },
  { label: 'Run', href: links.start(), icon: Play, paths: /^\/console\/run$/, key: 'r', action: 'run.start' },
  { label: 'Inbox', href: links.inbox, icon: Inbox, paths: /^\/console\/inbox/, key: 'i', action: 'run.list' },
  { label: 'History', href: links.history(), icon: History, paths: /^\/console\/runs/, key: 'h', action: 'run.list' },
  {
    label: 'Governance',
    href: links.governance(),
    icon: ChartColumn,
    paths: /^\/console\/governance/,
    key: 'o',
    action: 'governance.read',
  },
];
