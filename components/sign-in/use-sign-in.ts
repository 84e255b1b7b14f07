import { useSearchParams } from 'next/navigation';
import { signIn } from 'next-auth/react';
import { useEffect, useEffectEvent, useState } from 'react';
import { links } from '../shell/links.ts';

type Method = 'link' | 'password' | 'oidc';

interface SignIn {
  /** The way in that is being tried. */
  trying?: Method;
  error?: string;
  /** The user was at work when their session ended. */
  hasEnded?: boolean;
  attempt(method: Method, credentials?: object): Promise<void>;
}

/** The URL's own words are never shown, since anyone can write a URL. */
const PROVIDER_FAILED =
  'The sign-in was not completed. The provider may have refused it, or this user may be disabled.';

/** Also spends the code of a one-time link, as soon as the address holds one. */
export function useSignIn(): SignIn {
  const params = useSearchParams();
  const [state, setState] = useState<Omit<SignIn, 'attempt'>>(
    params.has('error') ? { error: PROVIDER_FAILED } : { hasEnded: params.has('ended') },
  );
  const next = params.get('next') ?? '';
  const callbackUrl = /^\/console([/?]|$)/.test(next) ? next : links.catalog;

  async function attempt(method: Method, credentials?: object): Promise<void> {
    setState({ trying: method });
    try {
      // For a provider, this leaves the page.
      const result = await signIn(method, { ...credentials, callbackUrl, redirect: false });
      if (result?.error) setState({ error: result.error });
      else if (result) location.replace(callbackUrl);
    } catch {
      setState({ error: 'The server cannot be reached.' });
    }
  }

  const spendCode = useEffectEvent(() => {
    const code = new URLSearchParams(location.hash.slice(1)).get('code');
    if (!code) return;
    history.replaceState(history.state, '', location.pathname + location.search);
    attempt('link', { code });
  });
  useEffect(() => {
    const listening = new AbortController();
    addEventListener('hashchange', () => spendCode(), listening);
    spendCode();
    return () => listening.abort();
  }, []);

  return { ...state, attempt };
}
