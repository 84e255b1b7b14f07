import type { CSSProperties } from 'react';

export type Tone = 'muted' | 'accent' | 'ok' | 'warn' | 'bad' | 'info' | 'violet';

export const colorOf = (tone: Tone): string => `var(--color-${tone})`;
export const fillOf = (tone: Tone): string => `var(--color-${tone}-fill)`;

/** Sets `--tone` for text and `--fill` for shapes, as in `text-(--tone)`, on the element and inside it. */
export const toned = (tone: Tone): CSSProperties =>
  ({ '--tone': colorOf(tone), '--fill': fillOf(tone) }) as CSSProperties;
