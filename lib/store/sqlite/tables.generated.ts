// Made by `npm run generate` from prisma/schema.prisma.
import type { Generated } from 'kysely';

export interface Tables {
  admin_log: {
    seq: Generated<number>;
    at: string;
    actor: string;
    action: string;
    name: string | null;
    detail: string;
  };
  names: {
    pk: Generated<number>;
    name: string;
    pinned: string | null;
  };
  revisions: {
    name: string;
    revision: string;
    position: number;
    description: string;
    published_at: string;
    published_by: string;
    retired: number;
  };
  definitions: {
    name: string;
    revision: string;
    definition: string;
  };
  files: {
    name: string;
    revision: string;
    path: string;
    size: number;
    sha256: string;
    mode: number;
  };
  blobs: {
    sha256: string;
    bytes: Uint8Array;
  };
  principals: {
    id: string;
    name: string;
    kind: string;
    scopes: string;
    disabled: number;
    created_at: string;
  };
  credentials: {
    id: string;
    hash: string;
    kind: string;
    principal_id: string;
    parent_id: string | null;
    label: string;
    scopes: string;
    created_at: string;
    expires_at: string | null;
    revoked: number;
  };
  runs: {
    pk: Generated<number>;
    id: string;
    name: string;
    revision: string;
    starter_id: string;
    started_by: string;
    delegated: number;
    started_at: string;
    updated_at: string;
    version: number;
    status: string;
    step: string;
    awaiting: string | null;
    steps: number;
    worker: string | null;
    head: string | null;
    counts: string | null;
    waits: string | null;
    answers: string | null;
  };
  entries: {
    run: number;
    seq: number;
    header: string;
    hash: string;
    payload: string;
  };
  receipts: {
    actor_id: string;
    key: string;
    fingerprint: string;
    run_id: string;
    from_version: number;
    to_version: number;
    created_at: string;
  };
  due_work: {
    run_id: string;
    kind: string;
    version: number;
    due_at: string;
    attempts: number;
    error: string | null;
    retry_at: string | null;
  };
  workers: {
    id: string;
    host: string;
    actor: string;
    serves_all: number;
    seen_at: string;
  };
  queries: {
    name: string;
    description: string;
    cypher: string;
  };
  settings: {
    key: string;
    value: string;
  };
}
