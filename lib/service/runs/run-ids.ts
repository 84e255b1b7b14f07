import { newId } from '../../host/crypto.ts';

const PREFIX_DIGITS = 4;
const PREFIX_MS = 20;

/**
 * Random ids, of which those made at nearly the same moment begin alike. A commit's new runs then share a page of the
 * store's index, where each would write its own: a third of all the pages that a busy commit writes.
 */
export class RunIds {
  #prefix = '';
  #until = 0;

  next(): string {
    const [id, now] = [newId(), performance.now()];
    if (now > this.#until) [this.#prefix, this.#until] = [id.slice(0, PREFIX_DIGITS), now + PREFIX_MS];
    return this.#prefix + id.slice(PREFIX_DIGITS);
  }
}
