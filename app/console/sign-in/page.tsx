export { SignInScreen as default } from '@/components/sign-in/sign-in-screen.tsx';

export const metadata = { title: 'Sign in' };
