export interface AuditFault {
  run_id: string | null;
  /** The number of the entry in the run's log, from 0. */
  entry: number | null;
  message: string;
}

export interface AuditReport {
  ok: boolean;
  runs: number;
  entries: number;
  /** The first hundred. */
  faults: AuditFault[];
}

export interface ExportReport extends AuditReport {
  /** The key that the export names, if it can be read at all. */
  public_key: string | null;
  /** Whether that key was held against one that the caller trusts. */
  key_checked: boolean;
  exported_at: string | null;
  /** The procedure that the export is limited to. */
  name: string | null;
  /** Whether it is limited to runs that were chosen by id. */
  chosen: boolean;
  forks_without_parent: number;
  /** The earlier export's runs, and how many of them this one holds too. */
  against: { runs: number; compared: number } | null;
}

export const MOST_FAULTS = 100;
