export { DELETE, GET, OPTIONS, POST, PUT } from '@/lib/api/next-handlers.ts';
