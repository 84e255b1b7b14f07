import { setTimeout as sleep } from 'node:timers/promises';

/** @typedef {{ work: string, result: string, target?: string, met?: boolean }} Row */

/** A fresh one for each invocation, so that nothing is tuned to one input. */
export const SEED = Number(process.env.SEED ?? 1 + Math.floor(Math.random() * 2 ** 30));

let state = SEED;
export function random() {
  state = (state * 48_271) % 2_147_483_647;
  return state / 2_147_483_647;
}

/**
 * @template Item
 * @param {readonly Item[]} items
 */
export const pick = (items) => /** @type {Item} */ (items[Math.floor(random() * items.length)]);

/**
 * @param {number[]} values
 * @param {number} share
 */
export const quantile = (values, share) =>
  values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1] ?? Number.NaN;

/** @param {() => unknown} work */
export async function timed(work) {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

/**
 * In milliseconds, after a turn to warm up.
 * @param {number} turns
 * @param {() => unknown} work
 */
export async function median(turns, work) {
  const times = [];
  for (let turn = 0; turn <= turns; turn++) times.push(await timed(work));
  return quantile(times.slice(1), 0.5);
}

/**
 * The medians of two timings that take turns, and so meet the same noise.
 * @param {number} turns
 * @param {() => Promise<number>} first
 * @param {() => Promise<number>} second
 * @returns {Promise<[number, number]>}
 */
export async function inTurns(turns, first, second) {
  const pairs = [];
  while (pairs.length < turns) pairs.push({ first: await first(), second: await second() });
  return [
    quantile(
      pairs.map((pair) => pair.first),
      0.5,
    ),
    quantile(
      pairs.map((pair) => pair.second),
      0.5,
    ),
  ];
}

/**
 * Times `work` over and over, with a short rest between, until the function that it gives is called for the times.
 * @param {() => Promise<unknown>} work
 */
export function keepTiming(work) {
  /** @type {number[]} */
  const times = [];
  let going = true;
  const ended = (async () => {
    for (; going; await sleep(2)) times.push(await timed(work));
    return times;
  })();
  return () => {
    going = false;
    return ended;
  };
}

/**
 * Keeps `clients` busy for a time, and gives how many finished each second.
 * @param {number} clients
 * @param {number} seconds
 * @param {() => Promise<unknown>} work
 */
export async function rate(clients, seconds, work) {
  const began = performance.now();
  let done = 0;
  const client = async () => {
    for (; performance.now() - began < seconds * 1000; done++) await work();
  };
  await Promise.all(Array.from({ length: clients }, client));
  return done / ((performance.now() - began) / 1000);
}

/** @param {number} value */
export const ms = (value) => `${value.toFixed(value < 10 ? 2 : value < 100 ? 1 : 0)} ms`;

/** @param {number} value */
export const whole = (value) => Math.round(value).toLocaleString('en-US');

/**
 * A row that compares one figure with another.
 * @param {string} work
 * @param {number} value
 * @param {number} base
 * @param {number} most
 * @param {(value: number) => string} unit
 * @returns {Row}
 */
export const ratioRow = (work, value, base, most, unit = ms) => ({
  work,
  result: `${unit(value)}, ${(value / base).toFixed(2)}x ${unit(base)}`,
  target: `${most}x`,
  met: value <= base * most,
});

/**
 * @param {string} work
 * @param {number} value
 * @param {number} most
 * @param {(value: number) => string} unit
 * @returns {Row}
 */
export const limitRow = (work, value, most, unit = ms) => ({
  work,
  result: unit(value),
  target: unit(most),
  met: value < most,
});
