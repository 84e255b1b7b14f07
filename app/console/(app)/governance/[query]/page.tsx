export { QueryScreen as default } from '@/components/governance/query-screen.tsx';

export const metadata = { title: 'Governance' };
