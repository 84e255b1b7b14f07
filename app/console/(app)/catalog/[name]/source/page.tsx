export { SourceScreen as default } from '@/components/source/source-screen.tsx';

export const metadata = { title: 'Source' };
