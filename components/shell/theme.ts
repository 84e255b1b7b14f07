import { useSyncExternalStore } from 'react';
import { THEME_COOKIE } from './theme-cookie.ts';

const YEAR_SECONDS = 365 * 86_400;
const systemIsDark = (): MediaQueryList => matchMedia('(prefers-color-scheme: dark)');
const chosenTheme = (): string => document.documentElement.dataset.theme ?? 'system';

export function setTheme(theme: string): void {
  document.documentElement.dataset.theme = theme;
  // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API is missing on plain HTTP
  document.cookie = `${THEME_COOKIE}=${theme}; path=/console; max-age=${YEAR_SECONDS}; samesite=lax`;
}

function subscribe(notify: () => void): () => void {
  const [system, observer] = [systemIsDark(), new MutationObserver(notify)];
  system.addEventListener('change', notify);
  observer.observe(document.documentElement, { attributeFilter: ['data-theme'] });
  return () => {
    system.removeEventListener('change', notify);
    observer.disconnect();
  };
}

export const useChosenTheme = (): string => useSyncExternalStore(subscribe, chosenTheme);

/** For Monaco, which CSS cannot theme. */
export const useIsDark = (): boolean =>
  useSyncExternalStore(
    subscribe,
    () => chosenTheme() === 'dark' || (chosenTheme() !== 'light' && systemIsDark().matches),
  );
