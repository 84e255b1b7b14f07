import { Agent } from 'undici';

/** By default `fetch` gives up on a reply that takes five minutes to begin, as a reasoning model's may. */
const dispatcher = new Agent({ headersTimeout: 0, bodyTimeout: 0 });

/** `fetch` for model calls. The caller's signal is its time limit. It follows no redirect, so a key goes only to the address that was set. */
export const modelFetch: typeof fetch = (input, init) => {
  const options = { ...init, dispatcher, redirect: 'manual' as const };
  return fetch(input, options);
};
