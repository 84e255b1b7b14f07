import { SignInScreen } from '@/components/sign-in/sign-in-screen.tsx';
import { mounted } from '@/lib/api/mounted.ts';

export const metadata = { title: 'Sign in' };
export const dynamic = 'force-dynamic';

export default function SignInPage() {
  return <SignInScreen provider={mounted().oidc?.name} />;
}
