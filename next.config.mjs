/** @type {import('next').NextConfig} */
export default {
  poweredByHeader: false,
  images: { unoptimized: true },
  // `npm run typecheck` does this, and a first `npm start` need not wait for it.
  typescript: { ignoreBuildErrors: true },
  redirects: async () => [{ source: '/', destination: '/console', permanent: false }],
};
