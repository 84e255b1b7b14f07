import { type ApiModule, define } from './define.ts';

const nowInMicroseconds = (): number => Math.floor((performance.timeOrigin + performance.now()) * 1000);

/** The moment in a zone that is `offset` minutes ahead of UTC, in each form that the API gives. */
function momentAt(offset: number): Record<'iso' | 'isoMicro' | 'date' | 'weekday', string> {
  const micro = nowInMicroseconds();
  const shifted = new Date(Math.floor(micro / 1000) + offset * 60_000);
  const seconds = shifted.toISOString().slice(0, 19);
  const hours = new Date(Math.abs(offset) * 60_000).toISOString().slice(11, 16);
  const zone = offset === 0 ? 'Z' : `${offset < 0 ? '-' : '+'}${hours}`;
  return {
    iso: seconds + zone,
    isoMicro: `${seconds}.${String(micro).slice(-6)}${zone}`,
    date: seconds.slice(0, 10),
    weekday: shifted.toLocaleDateString('en-US', { weekday: 'long', timeZone: 'UTC' }),
  };
}

function inZone(zone: string, offset: () => number): ApiModule {
  const giving = (form: (moment: ReturnType<typeof momentAt>) => string) => define({}, () => form(momentAt(offset())));
  return {
    [`now_iso_${zone}`]: giving(({ iso }) => iso),
    [`now_iso_${zone}_micro`]: giving(({ isoMicro }) => isoMicro),
    [`today_iso_${zone}`]: giving(({ date }) => date),
    [`today_${zone}`]: giving(({ weekday, date }) => `${weekday} ${date}`),
    [`weekday_${zone}`]: giving(({ weekday }) => weekday),
  };
}

export const time: ApiModule = {
  ...inZone('utc', () => 0),
  ...inZone('local', () => -new Date().getTimezoneOffset()),
  now_utc_micro: define({}, nowInMicroseconds),
  local_tz_id: define({}, () => Intl.DateTimeFormat().resolvedOptions().timeZone),
};
