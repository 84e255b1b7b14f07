import path from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { firstLink, link } from '../../lib/engine/log/chain.ts';
import { sha256 } from '../../lib/host/crypto.ts';
import { DATABASE_FILE } from '../../lib/store/sqlite/database-file.ts';
import { NEO4J, testGraph } from '../../lib/store/testing/fresh-store.ts';

async function setHead({ backend }, run_id, head) {
  if (NEO4J)
    return testGraph().query('MATCH (run:Run {id: $run_id}) WHERE run.head IS NOT NULL SET run.head = $head', {
      run_id,
      head,
    });
  using database = new DatabaseSync(path.join(backend.root, DATABASE_FILE));
  database.prepare('UPDATE runs SET head = ? WHERE id = ? AND head IS NOT NULL').run(head, run_id);
}

/** Edits a run's entries in the test's own store, behind the server. With `rechain`, the hashes are made to fit. */
export async function tamper(api, { run_id, name, revision }, edit, { rechain = false } = {}) {
  const log = (await api.get(`/runs/${run_id}/log?encoding=stored`)).map((entry) => ({
    ...entry,
    payload: edit(entry.payload),
  }));
  let head = firstLink({ id: run_id, name, revision }, sha256);
  for (const [seq, entry] of log.entries()) {
    head = link(head, entry.header, entry.payload, sha256);
    const values = { run_id, seq, payload: entry.payload, hash: rechain ? head : entry.hash };
    if (NEO4J) {
      const match = 'MATCH (run:Run {id: $run_id}) MATCH (entry:Entry {run: run.position, seq: $seq})';
      await testGraph().query(`${match} SET entry.entry = $payload, entry.hash = $hash`, values);
      continue;
    }
    const database = new DatabaseSync(path.join(api.backend.root, DATABASE_FILE));
    const where = 'WHERE seq = :seq AND run = (SELECT pk FROM runs WHERE id = :run_id)';
    database.prepare(`UPDATE entries SET payload = :payload, hash = :hash ${where}`).run(values);
    database.close();
  }
  if (rechain) await setHead(api, run_id, head);
}
