'use client';

import { type FormEvent, useEffect, useState } from 'react';
import { Logo } from '../shell/logo.tsx';
import { Button } from '../ui/button.tsx';
import { TextField } from '../ui/field.tsx';
import { Notice } from '../ui/notice.tsx';
import { useSignIn } from './use-sign-in.ts';

/** `provider` is what the OIDC provider is called, if there is one. */
export function SignInScreen({ provider }: { provider?: string }) {
  const { trying, error, hasEnded, attempt } = useSignIn();
  // Until the page's script has run, the browser would send the form itself.
  const [isReady, setIsReady] = useState(false);
  useEffect(() => setIsReady(true), []);

  function submit(event: FormEvent<HTMLFormElement>): void {
    event.preventDefault();
    attempt('password', Object.fromEntries(new FormData(event.currentTarget)));
  }

  return (
    <main className="mx-auto max-w-sm space-y-5 px-4 pt-[16vh] pb-8">
      <div className="flex flex-col items-center gap-3">
        <Logo size={40} />
        <h1 className="text-lg font-semibold tracking-tight">Sign in to AIP</h1>
      </div>
      <div className="card space-y-4 p-5 shadow-xs">
        {error && <Notice tone="bad">{error}</Notice>}
        {hasEnded && (
          <Notice tone="warn">Your session has ended. If you were sending something, it was not recorded.</Notice>
        )}
        {trying === 'link' && <Notice tone="info">Signing you in with the link…</Notice>}
        {provider && (
          <>
            <Button className="w-full" disabled={!isReady} busy={trying === 'oidc'} onClick={() => attempt('oidc')}>
              Continue with {provider}
            </Button>
            <p className="caption flex items-center gap-3 before:flex-1 before:border-t before:border-line after:flex-1 after:border-t after:border-line">
              or
            </p>
          </>
        )}
        <form method="post" onSubmit={submit} className="space-y-4">
          <TextField label="Name" name="name" required autoComplete="username" autoCapitalize="none" />
          <TextField label="Password" name="password" type="password" required autoComplete="current-password" />
          <Button type="submit" variant="primary" className="w-full" disabled={!isReady} busy={trying === 'password'}>
            Sign in
          </Button>
        </form>
      </div>
      <p className="text-center text-balance text-muted">
        No password? Run <code className="rounded border bg-surface px-1 py-0.5 text-xs text-ink">aip console</code> for
        a link that signs you in.
      </p>
    </main>
  );
}
