CREATE TABLE admin_log (
  seq INTEGER NOT NULL PRIMARY KEY,
  at TEXT NOT NULL,
  actor TEXT NOT NULL,
  action TEXT NOT NULL,
  name TEXT,
  detail TEXT NOT NULL
);
CREATE INDEX admin_log_name ON admin_log (name);

CREATE TABLE names (
  pk INTEGER NOT NULL PRIMARY KEY,
  name TEXT NOT NULL UNIQUE,
  pinned TEXT
);

CREATE TABLE revisions (
  name TEXT NOT NULL,
  revision TEXT NOT NULL,
  position INTEGER NOT NULL,
  description TEXT NOT NULL,
  published_at TEXT NOT NULL,
  published_by TEXT NOT NULL,
  retired INTEGER NOT NULL,
  PRIMARY KEY (name, revision)
);

CREATE TABLE definitions (
  name TEXT NOT NULL,
  revision TEXT NOT NULL,
  definition TEXT NOT NULL,
  PRIMARY KEY (name, revision)
);

CREATE TABLE files (
  name TEXT NOT NULL,
  revision TEXT NOT NULL,
  path TEXT NOT NULL,
  size INTEGER NOT NULL,
  sha256 TEXT NOT NULL,
  mode INTEGER NOT NULL,
  PRIMARY KEY (name, revision, path)
) WITHOUT ROWID;

CREATE TABLE blobs (
  sha256 TEXT NOT NULL PRIMARY KEY,
  bytes BLOB NOT NULL
);

CREATE VIRTUAL TABLE search USING fts5 (
  title,
  summary,
  purpose,
  triggers,
  revision UNINDEXED,
  tokenize = 'porter unicode61 remove_diacritics 2'
);

CREATE TABLE principals (
  id TEXT NOT NULL PRIMARY KEY,
  name TEXT NOT NULL COLLATE NOCASE UNIQUE,
  kind TEXT NOT NULL,
  scopes TEXT NOT NULL,
  disabled INTEGER NOT NULL,
  created_at TEXT NOT NULL
);

CREATE TABLE credentials (
  id TEXT NOT NULL PRIMARY KEY,
  hash TEXT NOT NULL UNIQUE,
  kind TEXT NOT NULL,
  principal_id TEXT NOT NULL,
  parent_id TEXT,
  label TEXT NOT NULL,
  scopes TEXT NOT NULL,
  created_at TEXT NOT NULL,
  expires_at TEXT,
  revoked INTEGER NOT NULL
);

CREATE TABLE runs (
  pk INTEGER NOT NULL PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  name TEXT NOT NULL,
  revision TEXT NOT NULL,
  starter_id TEXT NOT NULL,
  started_by TEXT NOT NULL,
  delegated INTEGER NOT NULL,
  started_at TEXT NOT NULL,
  updated_at TEXT NOT NULL,
  version INTEGER NOT NULL,
  status TEXT NOT NULL,
  step TEXT NOT NULL,
  awaiting TEXT,
  steps INTEGER NOT NULL,
  worker TEXT,
  lease_expires TEXT,
  counts TEXT,
  waits TEXT,
  answers TEXT
);
CREATE INDEX runs_name ON runs (name);
CREATE INDEX runs_starter_id ON runs (starter_id);
CREATE INDEX runs_status ON runs (status);
-- Finished runs, which are nearly all of them, stay out of this one.
CREATE INDEX runs_awaiting ON runs (awaiting) WHERE awaiting IS NOT NULL;

-- With a rowid: a key search in a table without one reads the whole of each large row that it passes.
CREATE TABLE entries (
  run INTEGER NOT NULL,
  seq INTEGER NOT NULL,
  header TEXT NOT NULL,
  hash TEXT NOT NULL,
  payload TEXT NOT NULL,
  PRIMARY KEY (run, seq)
);

CREATE TABLE receipts (
  actor_id TEXT NOT NULL,
  key TEXT NOT NULL,
  fingerprint TEXT NOT NULL,
  run_id TEXT NOT NULL,
  from_version INTEGER NOT NULL,
  to_version INTEGER NOT NULL,
  created_at TEXT NOT NULL,
  PRIMARY KEY (actor_id, key)
);
CREATE INDEX receipts_created_at ON receipts (created_at);

CREATE TABLE workers (
  id TEXT NOT NULL PRIMARY KEY,
  host TEXT NOT NULL,
  actor TEXT NOT NULL,
  serves_all INTEGER NOT NULL,
  seen_at TEXT NOT NULL
);

CREATE TABLE queries (
  name TEXT NOT NULL PRIMARY KEY,
  description TEXT NOT NULL,
  cypher TEXT NOT NULL
);

CREATE TABLE settings (
  key TEXT NOT NULL PRIMARY KEY,
  value TEXT NOT NULL
);
INSERT INTO settings VALUES ('secret', lower(hex(randomblob(32))));
