/** Its value is the session's secret. Over HTTPS the name has the `__Secure-` prefix. */
export const SESSION_COOKIE = 'aip.session';
export const SECURE_SESSION_COOKIE = `__Secure-${SESSION_COOKIE}`;
