import { useKey } from './use-key.ts';

function move(by: 1 | -1): void {
  const rows = [...document.querySelectorAll<HTMLElement>('[data-row]')];
  rows[Math.max(0, rows.indexOf(document.activeElement as HTMLElement) + by)]?.focus();
}

/** J and K move the focus between the page's `data-row` elements. */
export function useRowKeys(): void {
  useKey('j', () => move(1));
  useKey('k', () => move(-1));
}
