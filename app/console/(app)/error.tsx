'use client';

import { Trouble } from '@/components/ui/loaded.tsx';

export default function ScreenError({ error, reset }: { error: Error; reset(): void }) {
  return <Trouble error={error} retry={reset} />;
}
