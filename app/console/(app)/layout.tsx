import type { ReactNode } from 'react';
import { ApiProvider } from '@/components/api/provider.tsx';
import { Shell } from '@/components/shell/shell.tsx';

export default function ConsoleLayout({ children }: { children: ReactNode }) {
  return (
    <ApiProvider>
      <Shell>{children}</Shell>
    </ApiProvider>
  );
}
