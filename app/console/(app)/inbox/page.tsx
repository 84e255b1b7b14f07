export { InboxScreen as default } from '@/components/inbox/inbox-screen.tsx';

export const metadata = { title: 'Inbox' };
