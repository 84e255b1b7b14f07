import { isDeepStrictEqual } from 'node:util';
import { getRequesterIds } from '../../engine/approvals.ts';
import { inheritedSteps } from '../../engine/fork.ts';
import { type SealedEntry, unseal } from '../../engine/log/chain.ts';
import type { Entry, Parent } from '../../engine/log/events.ts';
import type { Run } from '../../engine/run.ts';
import { revisionId } from '../../format/revision.ts';
import { sha256 } from '../../host/crypto.ts';
import type { LineOf } from '../../protocol/evidence/audit.ts';
import { readExport } from './export-file.ts';
import type { AuditFault } from './report.ts';

interface Claim extends Parent {
  fork: string;
  revision: string;
  inheritance: string;
}

interface ExportedRun {
  line: LineOf<'run'>;
  log: SealedEntry[];
}

const inheritanceHash = (log: readonly Entry[]): string =>
  sha256(JSON.stringify([log[0]?.type === 'start' && log[0].payload.input, inheritedSteps(log)]));

/** What a fork has wrong about its parent, if anything. */
function findFalseClaim(claim: Claim, { line, log }: ExportedRun): string | undefined {
  const parent = `its parent, ${claim.run_id}`;
  const unlike = `What it inherits is not what ${parent}, holds.`;
  if (claim.revision !== revisionId(line)) return `It is of another revision than ${parent}.`;
  try {
    const before = log.slice(0, claim.version).map(unseal);
    const [start] = before;
    const inherited = log[claim.version - 1]?.hash === claim.head && inheritanceHash(before) === claim.inheritance;
    if (start?.type !== 'start' || !inherited) return unlike;
    // A fork that needs requesters and has none fails on its own.
    const requesters = getRequesterIds({ starter: start.actor, parent: start.payload.parent });
    if (!claim.requesters || isDeepStrictEqual(claim.requesters, requesters)) return undefined;
    return `Those whom it bars from approving are not the requesters of ${parent}.`;
  } catch {
    return unlike;
  }
}

/** What an export's forks say of their parents. A parent may be anywhere in the file, so that is read once more. */
export class Forks {
  readonly #byParent = new Map<string, Claim[]>();

  add(fork: Run, parent: Parent, log: readonly Entry[]): void {
    const inheritance = inheritanceHash(log.filter(({ type }) => type === 'start' || type === 'inherited'));
    const claims = this.#byParent.get(parent.run_id) ?? [];
    claims.push({ ...parent, fork: fork.id, revision: revisionId(fork), inheritance });
    this.#byParent.set(parent.run_id, claims);
  }

  async *faultsIn(file: string): AsyncGenerator<AuditFault> {
    if (this.#byParent.size === 0) return;
    let parent: ExportedRun | undefined;
    for await (const line of readExport(file)) {
      if (line.type === 'entry') parent?.log.push(line);
      if (line.type !== 'run') continue;
      if (parent) yield* this.#settle(parent);
      parent = this.#byParent.has(line.run_id) ? { line, log: [] } : undefined;
    }
    if (parent) yield* this.#settle(parent);
  }

  /** After `faultsIn`, the forks whose parents the file does not hold. */
  orphans(): AuditFault[] {
    return [...this.#byParent.values()]
      .flat()
      .map(({ fork, run_id }) => ({ run_id: fork, entry: 0, message: `Its parent, ${run_id}, is gone.` }));
  }

  *#settle(parent: ExportedRun): Generator<AuditFault> {
    for (const claim of this.#byParent.get(parent.line.run_id) ?? []) {
      const message = findFalseClaim(claim, parent);
      if (message) yield { run_id: claim.fork, entry: 0, message };
    }
    this.#byParent.delete(parent.line.run_id);
  }
}
