import { readdirSync } from 'node:fs';
import path from 'node:path';
import { identityOf, kindOf, PACK_WORD, type PackName } from '../target.ts';
import type { Workspace } from '../workspace/workspace.ts';

export interface FoundPack extends PackName {
  dir: string;
}

const foldersIn = (dir: string): string[] =>
  kindOf(dir) === 'folder'
    ? readdirSync(dir).filter((name) => PACK_WORD.test(name) && kindOf(path.join(dir, name)) === 'folder')
    : [];

export const listPacks = (root: string): FoundPack[] =>
  foldersIn(root).flatMap((namespace) =>
    foldersIn(path.join(root, namespace)).map((name) => ({ namespace, name, dir: path.join(root, namespace, name) })),
  );

/** The packs that a name would find. `filter` is `ns@`, `@name` or `ns@name`. */
export function packsInUse(workspace: Workspace, filter = '@'): FoundPack[] {
  const [namespace, name] = filter.split('@');
  const found = Object.values(workspace.packRoots)
    .flatMap(listPacks)
    .filter((pack) => pack.namespace === (namespace || pack.namespace) && pack.name === (name || pack.name));
  const first = new Map(found.toReversed().map((pack) => [identityOf(pack), pack]));
  return [...first.values()].sort((a, b) => identityOf(a).localeCompare(identityOf(b)));
}
