export { StartScreen as default } from '@/components/runs/start-screen.tsx';

export const metadata = { title: 'Start a run' };
