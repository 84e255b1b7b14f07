import { type SealedEntry, unseal } from '../../engine/chain.ts';
import type { Entry, Parent } from '../../engine/events.ts';
import { inheritanceOf } from '../../engine/fork.ts';
import { sha256 } from '../../host/crypto.ts';
import { readExport } from './export-file.ts';
import type { AuditFault } from './report.ts';

interface Claim extends Parent {
  fork: string;
  inheritance: string;
}

const inheritanceHash = (log: readonly Entry[]): string =>
  sha256(JSON.stringify([log[0]?.type === 'start' && log[0].payload.input, inheritanceOf(log)]));

function holds({ version, head, inheritance }: Claim, parent: readonly SealedEntry[]): boolean {
  try {
    return parent[version - 1]?.hash === head && inheritanceHash(parent.slice(0, version).map(unseal)) === inheritance;
  } catch {
    return false;
  }
}

/** What an export's forks say of their parents. A parent may be anywhere in the file, so that is read once more. */
export class Forks {
  readonly #byParent = new Map<string, Claim[]>();

  add(fork: string, parent: Parent, log: readonly Entry[]): void {
    const inheritance = inheritanceHash(log.filter(({ type }) => type === 'start' || type === 'inherited'));
    const claims = this.#byParent.get(parent.run_id) ?? [];
    claims.push({ ...parent, fork, inheritance });
    this.#byParent.set(parent.run_id, claims);
  }

  async *faultsIn(file: string): AsyncGenerator<AuditFault> {
    if (this.#byParent.size === 0) return;
    let claims: Claim[] = [];
    let log: SealedEntry[] = [];
    for await (const line of readExport(file)) {
      if (line.type === 'entry' && claims.length > 0) log.push(line);
      if (line.type !== 'run') continue;
      yield* faultsOf(claims, log);
      [claims, log] = [this.#byParent.get(line.run_id) ?? [], []];
    }
    yield* faultsOf(claims, log);
  }
}

const faultsOf = (claims: readonly Claim[], parent: readonly SealedEntry[]): AuditFault[] =>
  claims
    .filter((claim) => !holds(claim, parent))
    .map(({ fork, run_id }) => ({
      run_id: fork,
      entry: 0,
      message: `What it inherits is not what its parent, ${run_id}, holds.`,
    }));
