export { GET, POST } from '@/lib/api/next-auth.ts';
