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
  redirects: async () => [{ source: '/', destination: '/console', permanent: false }],
});
