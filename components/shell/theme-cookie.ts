/** A cookie, so that the server can send the page in the right theme and nothing flashes. */
export const THEME_COOKIE = 'aip.theme';
