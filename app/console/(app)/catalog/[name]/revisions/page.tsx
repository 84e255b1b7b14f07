export { RevisionsScreen as default } from '@/components/revisions/revisions-screen.tsx';

export const metadata = { title: 'Revisions' };
