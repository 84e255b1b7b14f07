import { lstatSync, readlinkSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { v7 } from 'uuid';
import { errorCode } from '../../host/files.ts';
import { packagePath } from '../../host/package.ts';
import type { Env } from '../../host/paths.ts';
import { fail } from '../errors.ts';
import { identityOf, kindOf, type PackName, parsePackRef } from '../target.ts';

export const isWithin = (place: string, folder: string): boolean =>
  place === folder || place.startsWith(folder.endsWith(path.sep) ? folder : folder + path.sep);

/** Where a write to `place` would land, with every symlink followed, even one to a file that is not there yet. */
export function realPlace(place: string): string {
  try {
    return realpathSync.native(place);
  } catch (error) {
    if (errorCode(error) !== 'ENOENT') throw error;
  }
  const parent = realPlace(path.dirname(place));
  const entry = path.join(parent, path.basename(place));
  const isLink = lstatSync(entry, { throwIfNoEntry: false })?.isSymbolicLink();
  return isLink ? realPlace(path.resolve(parent, readlinkSync(entry))) : entry;
}

/** The folder that agents work in, the user's base folder, and what paths mean between them. */
export class Workspace {
  readonly dir: string;
  readonly env: Env;
  readonly home: string;
  readonly aipackDir: string;
  readonly baseDir: string;
  readonly sessionId = v7();
  readonly tmpDir: string;
  readonly #realBase: string;

  constructor(dir: string, env: Env) {
    this.dir = realPlace(path.resolve(dir));
    this.env = env;
    this.home = env.HOME || homedir();
    this.aipackDir = path.join(this.dir, '.aipack');
    this.baseDir = path.join(this.home, '.aipack-base');
    this.tmpDir = path.join(this.aipackDir, '.session', this.sessionId, 'tmp');
    this.#realBase = realPlace(this.baseDir);
  }

  /** The nearest folder, from `dir` upwards, that has a `.aipack`; or else `dir`. */
  static around(dir: string, env: Env): Workspace {
    for (let folder = path.resolve(dir); ; folder = path.dirname(folder)) {
      if (kindOf(path.join(folder, '.aipack')) === 'folder') return new Workspace(folder, env);
      if (folder === path.dirname(folder)) return new Workspace(dir, env);
    }
  }

  /** The folders that hold packs, in the order in which they are searched. */
  get packRoots(): Record<'workspace' | 'custom' | 'installed' | 'bundled', string> {
    return {
      workspace: path.join(this.aipackDir, 'pack', 'custom'),
      custom: path.join(this.baseDir, 'pack', 'custom'),
      installed: path.join(this.baseDir, 'pack', 'installed'),
      bundled: packagePath('packs'),
    };
  }

  findPack({ namespace, name }: PackName, roots = Object.values(this.packRoots)): string | undefined {
    return roots.map((root) => path.join(root, namespace, name)).find((dir) => kindOf(dir) === 'folder');
  }

  packDir(pack: PackName): string {
    const identity = identityOf(pack);
    return this.findPack(pack) ?? fail(`There is no pack ${identity}. \`aip install ${identity}\` fetches it.`);
  }

  supportDir({ namespace, name }: PackName, side: 'workspace' | 'base'): string {
    return path.join(side === 'base' ? this.baseDir : this.aipackDir, 'support', 'pack', namespace, name);
  }

  /** An agent's path as an absolute one. It may start with `~/`, `$tmp/` or a pack's name. */
  resolve(given: string, from = this.dir): string {
    const [first = '', ...rest] = given.split(/[/\\]/);
    if (first === '~' || first === '$tmp') return path.resolve(first === '~' ? this.home : this.tmpDir, ...rest);
    const pack = parsePackRef(first);
    if (pack?.support) return path.resolve(this.supportDir(pack, pack.support), ...rest);
    // A file may well be called `user@host`.
    if (pack && !kindOf(path.join(from, first))) return path.resolve(this.packDir(pack), ...rest);
    return path.resolve(from, given.replaceAll('\\', '/'));
  }

  /** What is at a path. There is nothing in a pack that is not installed. */
  kindAt(given: string): ReturnType<typeof kindOf> {
    const pack = parsePackRef(given);
    const isAbsent = pack && !pack.support && !this.findPack(pack);
    return kindOf(isAbsent ? path.join(this.dir, given) : this.resolve(given));
  }

  /** A path as agents see it: with forward slashes, and `~` for the home folder. */
  shown(place: string): string {
    const inHome = this.home !== path.sep && isWithin(place, this.home);
    return (inHome ? `~${place.slice(this.home.length)}` : place).replaceAll('\\', '/');
  }

  /** Relative to `from` where it is inside, and otherwise whole. */
  shownFrom(place: string, from = this.dir): string {
    if (!isWithin(place, from)) return this.shown(place);
    const inside = place.slice(from.length).replaceAll('\\', '/').replace(/^\//, '');
    // Without the dot, it would be read back as the home folder or the temporary one.
    return /^(~|\$tmp)(\/|$)/.test(inside) ? `./${inside}` : inside;
  }

  /** The real place of a path that an agent may write to. */
  writable(given: string): string {
    const real = realPlace(this.resolve(given));
    if (isWithin(real, this.dir) || isWithin(real, this.#realBase)) return real;
    return fail(`cannot write to ${real}, which is outside the workspace ${this.dir} and ~/.aipack-base`);
  }

  /** The real place of a path that an agent may delete or move. A symlink is itself, not what it points to. */
  removable(given: string): string {
    const place = this.resolve(given);
    const real = path.join(realPlace(path.dirname(place)), path.basename(place));
    if (isWithin(path.dirname(real), this.dir) && !isWithin(real, this.#realBase)) return real;
    return fail(`cannot remove ${real}: only what is in the workspace, and not in ~/.aipack-base, can be removed`);
  }
}
