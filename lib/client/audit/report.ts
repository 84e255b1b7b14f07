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
}

export const MOST_FAULTS = 100;
