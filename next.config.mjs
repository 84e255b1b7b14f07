import { PHASE_PRODUCTION_BUILD } from 'next/constants.js';

/** @type {(phase: string) => import('next').NextConfig} */
export default (phase) => ({
  // For the package, which carries only the parts of Next that it uses. `next start` would warn of this setting.
  output: phase === PHASE_PRODUCTION_BUILD ? 'standalone' : undefined,
  poweredByHeader: false,
  // Otherwise `next dev` writes an AGENTS.md into the checkout.
  agentRules: false,
  experimental: { agentUpgrade: false },
  images: { unoptimized: true },
  // `npm run typecheck` does this, and a first `npm start` need not wait for it.
  typescript: { ignoreBuildErrors: true },
  // A browser asks for this whenever it catches a page between two heads, as one screen gives way to the next.
  rewrites: async () => [{ source: '/favicon.ico', destination: '/icon.svg' }],
  redirects: async () => [{ source: '/', destination: '/console', permanent: false }],
});
