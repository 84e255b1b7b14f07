import dynamic from 'next/dynamic';
import { Skeleton } from '../ui/loaded.tsx';

/** The only way to Monaco, so that it loads where it is shown and nowhere else. It fills a positioned parent. */
export const Code = dynamic(() => import('./monaco-view.tsx'), { ssr: false, loading: Skeleton });
