CREATE TABLE due_work (
  run_id TEXT NOT NULL,
  kind TEXT NOT NULL,
  version INTEGER NOT NULL,
  due_at TEXT NOT NULL,
  attempts INTEGER NOT NULL,
  error TEXT,
  retry_at TEXT,
  PRIMARY KEY (run_id, kind, version)
) WITHOUT ROWID;
CREATE INDEX due_work_due_at ON due_work (due_at);

INSERT INTO due_work (run_id, kind, version, due_at, attempts)
SELECT id, 'lapse', version, lease_expires, 0 FROM runs WHERE awaiting = 'script';

-- Dropping one column and adding another would rewrite every run. This one is null but for the runs updated below.
ALTER TABLE runs RENAME COLUMN lease_expires TO head;
UPDATE runs SET head = (SELECT hash FROM entries WHERE run = runs.pk AND seq = runs.version - 1)
WHERE status IN ('running', 'paused', 'failed');

-- `runs_awaiting` finds the runs that are paused or running, so the usual call need not touch this one.
DROP INDEX runs_status;
CREATE INDEX runs_status ON runs (status) WHERE status IN ('failed', 'cancelled');
