import type { Command } from './commands.ts';
import { LEASE_SECONDS, type Run } from './run.ts';

export const DUE_KINDS = ['lapse'] as const;

/** Something that must happen to a run with no client present. Within its run, `kind` and `version` identify it. */
export interface DueWork {
  kind: (typeof DUE_KINDS)[number];
  /** Names the visit that it is for: the run's version when it arose. */
  version: number;
}

/** The engine has no clock, so its host counts the `seconds` from the commit. */
export type Timer = DueWork & { seconds: number };

const COMMANDS: Record<DueWork['kind'], (work: DueWork) => Command> = {
  lapse: ({ version }) => ({ type: 'lapse', version }),
};

/** What is due while a run stays as it is. */
export const pendingWork = ({ phase }: Run): Timer[] =>
  phase.kind === 'claimed' ? [{ kind: 'lapse', version: phase.lease.version, seconds: LEASE_SECONDS }] : [];

export const includesWork = (list: readonly DueWork[], { kind, version }: DueWork): boolean =>
  list.some((work) => work.kind === kind && work.version === version);

/** Nothing, once the visit that the work is for is over. */
export const commandFor = (run: Run, work: DueWork): Command | undefined =>
  includesWork(pendingWork(run), work) ? COMMANDS[work.kind](work) : undefined;
