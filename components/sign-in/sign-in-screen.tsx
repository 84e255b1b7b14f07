'use client';

import { signIn } from 'next-auth/react';
import { useEffect, useState } from 'react';
import { links } from '../shell/links.ts';
import { Logo } from '../shell/logo.tsx';
import { Snippet } from '../ui/copy.tsx';
import { Notice } from '../ui/notice.tsx';

export function SignInScreen() {
  const [error, setError] = useState<string>();
  useEffect(() => {
    const code = new URLSearchParams(location.hash.slice(1)).get('code');
    if (!code) return;
    history.replaceState(null, '', location.pathname);
    signIn('link', { code, redirect: false }).then((result) =>
      result?.error ? setError(result.error) : location.replace(links.catalog),
    );
  }, []);
  return (
    <main className="mx-auto max-w-sm space-y-4 px-4 pt-[18vh]">
      <Logo size={36} />
      <h1 className="text-lg font-semibold">Sign in to AIP</h1>
      {error && <Notice tone="bad">{error}</Notice>}
      <p className="text-muted">This command prints a link that signs you in:</p>
      <Snippet text="aip console" />
    </main>
  );
}
