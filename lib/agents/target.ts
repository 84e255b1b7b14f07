// Every `aip run` loads this file, so it imports nothing but Node.
import { statSync } from 'node:fs';
import path from 'node:path';

export interface PackName {
  namespace: string;
  name: string;
}

export interface PackRef extends PackName {
  /** `$workspace` and `$base` name the pack's support folders. */
  support?: 'workspace' | 'base';
  /** What follows the name's `/`. */
  sub: string;
}

export const PACK_WORD = /^[a-zA-Z_][\w-]*$/;
const PACK_REF = /^([a-zA-Z_][\w-]*)@([a-zA-Z_][\w-]*)(?:\$(workspace|base))?(?:\/(.*))?$/s;

export function parsePackRef(text: string): PackRef | undefined {
  const [, namespace, name, support, sub = ''] = PACK_REF.exec(text) ?? [];
  return namespace && name ? { namespace, name, support: support as PackRef['support'], sub } : undefined;
}

export const identityOf = ({ namespace, name }: PackName): string => `${namespace}@${name}`;

export function kindOf(place: string): 'file' | 'folder' | undefined {
  try {
    const found = statSync(place, { throwIfNoEntry: false });
    return found && (found.isDirectory() ? 'folder' : 'file');
  } catch {
    // A file stands where the path needs a folder, or a folder on the way may not be read.
    return undefined;
  }
}

export const hasAgentEnding = (place: string): boolean => /\.aip$/i.test(place);

/** `x.aip` is itself; `x` is `x.aip`, or else `x/main.aip`. */
export const agentFileAt = (place: string): string | undefined =>
  [hasAgentEnding(place) ? place : `${place}.aip`, path.join(place, 'main.aip')].find(
    (file) => kindOf(file) === 'file',
  );

/** Whether `aip run` is given an agent. Anything else is a procedure. */
export const isAgent = (target: string): boolean =>
  hasAgentEnding(target) || /^[\w-]+@(?!(latest|[0-9a-f]{16})$)/.test(target) || agentFileAt(target) !== undefined;
