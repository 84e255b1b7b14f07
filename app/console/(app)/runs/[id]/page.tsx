export { RunScreen as default } from '@/components/runs/run-screen.tsx';

export const metadata = { title: 'Run' };
