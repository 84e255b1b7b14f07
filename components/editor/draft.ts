import { useMemo, useSyncExternalStore } from 'react';
import { useMe } from '../api/access.ts';

/** By path: a file's new text, or null where it is removed. */
export type Edits = ReadonlyMap<string, string | null>;

export interface Draft {
  /** The revision that the edits apply to. */
  base: string;
  edits: Edits;
}

interface DraftStore {
  draft?: Draft;
  /** False if the browser would not store it, so that it lasts only as long as this page. */
  isKept: boolean;
  /** With no draft, or one with no edits, it is discarded. */
  save(draft?: Draft): void;
}

const refused = new Map<string, string>();
const listeners = new Set<() => void>();

/** Another tab's edits arrive here too, so that two tabs hold one draft and neither undoes the other's work. */
function subscribe(notify: () => void): () => void {
  listeners.add(notify);
  addEventListener('storage', notify);
  return () => {
    listeners.delete(notify);
    removeEventListener('storage', notify);
  };
}

const askBeforeLeaving = (event: Event): void => event.preventDefault();

function store(key: string, draft: Draft | undefined): void {
  refused.delete(key);
  if (draft?.edits.size) {
    const json = JSON.stringify({ base: draft.base, edits: [...draft.edits] });
    try {
      localStorage.setItem(key, json);
    } catch {
      refused.set(key, json);
    }
  } else localStorage.removeItem(key);
  (refused.size > 0 ? addEventListener : removeEventListener)('beforeunload', askBeforeLeaving);
  for (const notify of listeners) notify();
}

/** A user's unpublished changes to a name, kept in this browser at every keystroke. */
export function useDraft(name: string): DraftStore {
  const key = `aip draft ${useMe().actor.id} ${name}`;
  const json = useSyncExternalStore(subscribe, () => refused.get(key) ?? localStorage.getItem(key));
  const isKept = useSyncExternalStore(subscribe, () => !refused.has(key));
  const draft = useMemo((): Draft | undefined => {
    if (json === null) return undefined;
    const { base, edits } = JSON.parse(json);
    return { base, edits: new Map(edits) };
  }, [json]);
  return { draft, isKept, save: (next) => store(key, next) };
}
