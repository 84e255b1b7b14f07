import { type ApiModule, define } from './define.ts';

/** Such as -0330. Temporal's own zone is wrong where TZ is a rule, as UTC+3, and invalid where TZ is empty. */
const localOffset = (): string => new Date().toTimeString().slice('00:00:00 GMT'.length, '00:00:00 GMT-0330'.length);

function isoTime(now: Temporal.ZonedDateTime, smallestUnit: 'second' | 'microsecond'): string {
  return now.toPlainDateTime().toString({ smallestUnit }) + (now.offsetNanoseconds === 0 ? 'Z' : now.offset);
}

const date = (now: Temporal.ZonedDateTime): string => now.toPlainDate().toString();
const weekday = (now: Temporal.ZonedDateTime): string => now.toLocaleString('en-US', { weekday: 'long' });

function inZone(zone: string, timeZone: () => string): ApiModule {
  const formatted = (format: (now: Temporal.ZonedDateTime) => string) =>
    define({}, () => format(Temporal.Now.instant().toZonedDateTimeISO(timeZone())));
  return {
    [`now_iso_${zone}`]: formatted((now) => isoTime(now, 'second')),
    [`now_iso_${zone}_micro`]: formatted((now) => isoTime(now, 'microsecond')),
    [`today_iso_${zone}`]: formatted(date),
    [`today_${zone}`]: formatted((now) => `${weekday(now)} ${date(now)}`),
    [`weekday_${zone}`]: formatted(weekday),
  };
}

export const time: ApiModule = {
  ...inZone('utc', () => 'UTC'),
  ...inZone('local', localOffset),
  now_utc_micro: define({}, () => Number(Temporal.Now.instant().epochNanoseconds / 1000n)),
  local_tz_id: define({}, () => Intl.DateTimeFormat().resolvedOptions().timeZone),
};
