export { EditorScreen as default } from '@/components/editor/editor-screen.tsx';

export const metadata = { title: 'Editor' };
