export { GET } from '@/lib/api/next-handlers.ts';
