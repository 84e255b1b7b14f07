import { mount } from '../api/mounted.ts';
import { Refusal } from '../engine/refusal.ts';
import { openApplication } from './application.ts';
import { loadConfig } from './config.ts';
import { createLog } from './log.ts';

const STOP_GRACE_MS = 2_000;

/** For `next dev` and `next start`, where the listener is Next's and settings come from files and the environment. */
export async function openUnderNext(): Promise<void> {
  const config = loadConfig({ host: 'localhost' }, process.env);
  if (config.server.localhost_open) {
    throw new Refusal(
      'invalid_request',
      '"localhost_open" needs `aip server`, which knows that it listens on loopback alone.',
    );
  }
  const application = await openApplication(config, createLog(config.server.log_level));
  application.ownerToken(Number(process.env.PORT));
  mount(application);
  // Next waits for every connection to close before it exits, and an open console never closes its own.
  for (const signal of ['SIGINT', 'SIGTERM']) {
    process.once(signal, () => {
      application.stop();
      setTimeout(() => application.close().finally(() => process.exit()), STOP_GRACE_MS).unref();
    });
  }
}
