import type { Env } from '../../host/paths.ts';

const OWN_CREDENTIALS = new Set([
  'AIP_TOKEN',
  'AIP_SERVER_TOKEN',
  'AIP_SERVER_READ_TOKEN',
  'AIP_OIDC_CLIENT_SECRET',
  'TYPESAFE_API_KEY',
  'NEO4J_PASSWORD',
]);

export function scriptEnvironment(
  env: Env,
  additions: Record<string, string>,
  withheld: readonly string[] = [],
): NodeJS.ProcessEnv {
  const inherited = Object.entries(env).filter(([name]) => !OWN_CREDENTIALS.has(name) && !withheld.includes(name));
  // Python would otherwise take its encoding from the locale, and JSON is UTF-8 whatever that is.
  return {
    ...Object.fromEntries(inherited),
    PYTHONUTF8: '1',
    PYTHONIOENCODING: 'utf-8',
    ...additions,
  } as unknown as NodeJS.ProcessEnv;
}
