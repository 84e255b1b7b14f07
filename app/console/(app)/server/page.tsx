export { ServerScreen as default } from '@/components/server/server-screen.tsx';

export const metadata = { title: 'Server' };
