import type { CSSProperties } from 'react';

export type Tone = 'muted' | 'accent' | 'ok' | 'warn' | 'bad' | 'info' | 'violet';

export const toneColor = (tone: Tone): string => `var(--color-${tone})`;
export const toneFill = (tone: Tone): string => `var(--color-${tone}-fill)`;

/** Sets `--tone` for text and `--fill` for shapes, as in `text-(--tone)`, on the element and inside it. */
export const toned = (tone: Tone): CSSProperties =>
  ({ '--tone': toneColor(tone), '--fill': toneFill(tone) }) as CSSProperties;
