import { hostname } from 'node:os';
import type { PauseOf, Reply } from '../../engine/outcome-schema.ts';
import type { ScriptReport } from '../../engine/script-report.ts';
import type { Json } from '../../format/values.ts';
import { errorCode } from '../../host/files.ts';
import { AipError, errorOfKind, hasKind } from '../errors.ts';
import { Lease } from './lease.ts';
import type { OpenRun } from './open-run.ts';

/** Asks for the lease on a waiting script. Gives nothing if the script is not this client's to run. */
export async function claimScript(run: OpenRun, pause: Reply & PauseOf<'waiting'>): Promise<Reply | undefined> {
  const { worker } = run.environment;
  const wanted = worker ? !worker.finishing.aborted : !pause.delegated;
  if (!wanted || pause.claimed_by !== null || run.options.signal?.aborted) return undefined;
  try {
    return await run.unlessOvertaken(
      run.host.claim({ version: pause.version, worker: worker?.name, host: hostname() }),
    );
  } catch (error) {
    // A reviewer's answer has led to a script, which is its starter's to run.
    if (hasKind(error, 'forbidden') && !worker) return undefined;
    throw error;
  }
}

async function runHere(run: OpenRun, pause: Reply & PauseOf<'execute'>, signal: AbortSignal): Promise<ScriptReport> {
  const { runScript } = await import('../scripts/run-script.ts');
  const { env, secrets, models } = run.environment;
  const { workdir, agent } = run.file.handle;
  return runScript({
    pause,
    runId: pause.run_id,
    skillDir: () => run.host.skillDir(pause),
    workdir,
    env,
    secrets,
    withheld: models.keyVariables(agent),
    signal,
  });
}

function explainStop({ script }: PauseOf<'execute'>, refusal: Error): AipError {
  const message = `${script} was stopped part way, because its lease could not be renewed: ${refusal.message}`;
  if (refusal instanceof AipError) return errorOfKind(refusal.kind, message, refusal.detail);
  return new AipError(
    errorCode(refusal) === 'ENOENT' ? 'not_found' : 'file_error',
    `${message}.`,
    {},
    { cause: refusal },
  );
}

/** Runs a script whose lease this client holds, saves its result, and delivers it. */
export async function executeScript(run: OpenRun, pause: Reply & PauseOf<'execute'>): Promise<Reply> {
  const { version, step } = pause;
  await run.save(pause);
  const lease = new Lease(run.host, version, run.options.signal);
  const report = await runHere(run, pause, lease.signal).finally(() => lease.stopRenewing());
  // A script that finished before it could be stopped has a result like any other.
  const stopped =
    'error' in report && report.error === 'interrupted' && lease.refusal && explainStop(pause, lease.refusal);
  const answer = (stopped ? { ...report, message: stopped.message } : report) as Json;
  // The next lease is claimed apart, so that losing this call's reply leaves none held by nobody.
  const result = { version, step, answer, claim: false };
  run.file.savePending(result);
  // Its delivery would be refused too. It is saved for when the cause is mended.
  if (stopped) throw stopped;
  return run.deliver(result);
}
