import { unwatchFile, watchFile } from 'node:fs';
import { tell } from '../output.ts';

const POLL_MS = 200;
const QUIT_KEYS = ['q', '\x03', '\x04'];

/** What makes an agent run again: the key `r`, or a change to its file, even one made during the run. */
export class Again {
  readonly #takesKeys: boolean;
  readonly #watched: string | undefined;
  #hasChanged = false;
  #decide: ((again: boolean) => void) | undefined;

  constructor({ takesKeys, watched }: { takesKeys: boolean; watched?: string }) {
    this.#takesKeys = takesKeys;
    this.#watched = watched;
    // Polling goes on working when an editor saves by renaming a new file over the old.
    if (watched) {
      watchFile(watched, { interval: POLL_MS }, ({ nlink }) => {
        if (nlink === 0) return;
        this.#hasChanged = true;
        this.#decide?.(true);
      });
    }
  }

  async isWanted(signal: AbortSignal): Promise<boolean> {
    if (signal.aborted || (!this.#takesKeys && !this.#watched)) return false;
    const again = this.#hasChanged || (await this.#wait(signal));
    this.#hasChanged = false;
    return again;
  }

  async #wait(signal: AbortSignal): Promise<boolean> {
    const quit = (): void => this.#decide?.(false);
    const onKey = (typed: Buffer): void => {
      const key = typed.toString().toLowerCase();
      if (key.includes('r')) this.#decide?.(true);
      if (QUIT_KEYS.some((each) => key.includes(each))) quit();
    };
    const keys = this.#takesKeys
      ? process.stdin.setRawMode(true).on('data', onKey).on('end', quit).resume()
      : undefined;
    signal.addEventListener('abort', quit);
    tell(
      [this.#watched && 'Watching the agent for changes.', keys && 'Press r to run again, or q to quit.']
        .filter(Boolean)
        .join(' '),
    );
    const again = await new Promise<boolean>((resolve) => {
      this.#decide = resolve;
    });
    signal.removeEventListener('abort', quit);
    keys?.off('data', onKey).off('end', quit).setRawMode(false).pause();
    return again;
  }

  close(): void {
    if (this.#watched) unwatchFile(this.#watched);
  }
}
