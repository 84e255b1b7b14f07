import { randomBytes, scrypt, timingSafeEqual } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { Refusal } from '../../engine/refusal.ts';
import type { Clock } from '../clock.ts';

/** One of OWASP's settings for scrypt: 16 MiB of memory, and a few tenths of a second. */
const COST = { N: 2 ** 14, r: 8, p: 5 };
const KEY_BYTES = 32;
const FREE_ATTEMPTS = 5;
const LONGEST_LOCK_SECONDS = 15 * 60;

const derive = (password: string, salt: string, cost: typeof COST): Promise<Buffer> =>
  new Promise((resolve, reject) => {
    scrypt(password.normalize('NFKC'), salt, KEY_BYTES, cost, (error, key) => (error ? reject(error) : resolve(key)));
  });

/** The cost is stored with the hash, so that it can be raised. */
export async function hashPassword(password: string): Promise<string> {
  const salt = randomBytes(16).toString('hex');
  return ['scrypt', COST.N, COST.r, COST.p, salt, (await derive(password, salt, COST)).toString('hex')].join('$');
}

export async function isPassword(password: string, stored: string | undefined): Promise<boolean> {
  const [, N = COST.N, r = COST.r, p = COST.p, salt = '', key] = stored?.split('$') ?? [];
  const derived = await derive(password, salt, { N: Number(N), r: Number(r), p: Number(p) });
  return key !== undefined && timingSafeEqual(derived, Buffer.from(key, 'hex'));
}

/** Slows guessing, in this process: after a few wrong passwords, a name must wait twice as long for each further try. */
export class Attempts {
  readonly #clock: Clock;
  readonly #byName = new LRUCache<string, { count: number; lockedUntil: number }>({
    maxSize: 100_000,
    sizeCalculation: () => 1,
    ttl: 86_400_000,
  });

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  /** Counted before the password is checked, so that guesses sent together count too. */
  spend(name: string): void {
    const key = name.slice(0, 100).toLowerCase();
    const { count, lockedUntil } = this.#byName.get(key) ?? { count: 0, lockedUntil: 0 };
    const seconds = Math.ceil((lockedUntil - this.#clock()) / 1000);
    if (seconds > 0)
      throw new Refusal('too_many_attempts', `Too many wrong passwords. Try again in ${seconds} s.`, { seconds });
    const lock = count + 1 < FREE_ATTEMPTS ? 0 : Math.min(30 * 2 ** (count + 1 - FREE_ATTEMPTS), LONGEST_LOCK_SECONDS);
    this.#byName.set(key, { count: count + 1, lockedUntil: this.#clock() + lock * 1000 });
  }

  forgive(name: string): void {
    this.#byName.delete(name.toLowerCase());
  }
}
