/** Milliseconds since 1970. Tests move it, so that nothing has to wait for a lease to lapse. */
export type Clock = () => number;

export const DAY_SECONDS = 86_400;

export const isoTime = (clock: Clock, secondsAhead = 0): string =>
  new Date(clock() + secondsAhead * 1000).toISOString();
