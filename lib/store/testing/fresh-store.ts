import { onTestFinished } from 'vitest';
import { scratch } from '../../host/testing/scratch.ts';
import { SqliteStore } from '../sqlite/sqlite-store.ts';

/** The settings of an empty store, on the backend that this test project is for. */
export async function freshBackend() {
  return { kind: 'filesystem', root: scratch() };
}

export async function openTestStore(backend) {
  const store = new SqliteStore(backend.root);
  onTestFinished(() => store.close());
  return store;
}
