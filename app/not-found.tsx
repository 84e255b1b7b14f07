import { Compass } from 'lucide-react';
import { ButtonLink } from '@/components/ui/button.tsx';
import { Empty } from '@/components/ui/empty.tsx';

export default function NotFound() {
  return (
    <main className="grid h-dvh place-items-center">
      <Empty
        icon={Compass}
        title="There is no such page"
        action={<ButtonLink href="/console">Open the catalog</ButtonLink>}
      />
    </main>
  );
}
