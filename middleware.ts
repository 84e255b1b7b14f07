import { type NextRequest, NextResponse } from 'next/server';
import { mounted } from './lib/api/mounted.ts';

export const config = { runtime: 'nodejs', matcher: '/console/:path*' };

const SIGN_IN_PAGE = '/console/sign-in';

function contentPolicy(nonce: string): string {
  const inDevelopment = process.env.NODE_ENV === 'development' ? " 'unsafe-eval'" : '';
  return [
    "default-src 'self'",
    `script-src 'self' 'nonce-${nonce}'${inDevelopment}`,
    // Monaco, React Flow and Radix place things with inline styles.
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data:",
    "object-src 'none'",
    "base-uri 'none'",
    "form-action 'self'",
    "frame-ancestors 'none'",
  ].join('; ');
}

/** Only a courtesy: pages hold no data, and the API checks every call that they make. */
async function isSignedIn({ headers, url }: NextRequest): Promise<boolean> {
  const asked = { cookie: headers.get('cookie') ?? '', host: headers.get('host') ?? '' };
  const { status } = await mounted().api.fetch(new Request(new URL('/access/me', url), { headers: asked }));
  return status !== 401;
}

export async function middleware(request: NextRequest): Promise<NextResponse> {
  const { pathname, search } = request.nextUrl;
  if (pathname !== SIGN_IN_PAGE && !(await isSignedIn(request))) {
    return NextResponse.redirect(
      new URL(`${SIGN_IN_PAGE}?${new URLSearchParams({ next: pathname + search })}`, request.url),
    );
  }
  const policy = contentPolicy(btoa(crypto.randomUUID()));
  // Next reads the nonce from the request's copy of the policy, and puts it on its scripts.
  const headers = new Headers(request.headers);
  headers.set('content-security-policy', policy);
  return NextResponse.next({
    request: { headers },
    headers: {
      'content-security-policy': policy,
      'cross-origin-opener-policy': 'same-origin',
      'permissions-policy': 'camera=(), microphone=(), geolocation=()',
      'referrer-policy': 'same-origin',
      'x-content-type-options': 'nosniff',
      'x-frame-options': 'DENY',
    },
  });
}
