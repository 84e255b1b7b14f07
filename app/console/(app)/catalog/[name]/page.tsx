export { ProcedureScreen as default } from '@/components/procedure/procedure-screen.tsx';

export const metadata = { title: 'Procedure' };
