export { GovernanceScreen as default } from '@/components/governance/governance-screen.tsx';

export const metadata = { title: 'Governance' };
