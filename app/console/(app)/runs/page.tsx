export { HistoryScreen as default } from '@/components/history/history-screen.tsx';

export const metadata = { title: 'History' };
