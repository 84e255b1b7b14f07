import type { CSSProperties } from 'react';

export type Tone = 'muted' | 'accent' | 'ok' | 'warn' | 'bad' | 'info' | 'violet';

export const colorOf = (tone: Tone): string => `var(--color-${tone})`;

/** Sets `--tone`, for classes such as `text-(--tone)` on the element and inside it. */
export const toned = (tone: Tone): CSSProperties => ({ '--tone': colorOf(tone) }) as CSSProperties;
