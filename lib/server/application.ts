import type { Logger } from 'pino';
import { createApi } from '../api/app.ts';
import type { Mounted } from '../api/mounted.ts';
import { Refusal } from '../engine/refusal.ts';
import { newSecret } from '../host/crypto.ts';
import { writePrivate } from '../host/files.ts';
import { ownerTokenFile, readOwnerToken } from '../host/owner-token.ts';
import type { Clock } from '../service/clock.ts';
import { openService } from '../service/service.ts';
import { describeBackend, openStore } from '../store/open.ts';
import { auditKeyFrom } from './audit-key.ts';
import type { ServerConfig } from './config.ts';
import { logCall } from './log.ts';

const DISPATCH_EVERY_MS = 1_000;
const TIDY_EVERY_MS = 5_000;

/** Everything but the listener, which is ours under `aip server` and Next's under `next start`. */
export interface Application extends Mounted {
  /** Once the port is known: gives the owner's token, made and saved for this address if the settings have none. */
  ownerToken(port: number): string;
  /** Ends the calls that are only waiting. */
  stop(): void;
  close(): Promise<void>;
}

export async function openApplication(config: ServerConfig, log: Logger, clock?: Clock): Promise<Application> {
  const { server, backend, defaultTimeout, env, loaded } = config;
  const auditKey = auditKeyFrom(server.audit_key_file, env);
  const store = await openStore(backend);
  if (await store.setting('copying')) {
    await store.close();
    throw new Refusal(
      'unavailable',
      `The store (${describeBackend(backend)}) is a copy that was never finished. Empty it, and copy again.`,
    );
  }
  const tokens = { token: server.token, read_token: server.read_token };
  const service = await openService(store, { tokens, defaultTimeout, auditKey, log, clock });
  log.info(`Settings: ${loaded.join(', ') || 'no file'}. Backend: ${describeBackend(backend)}.`);

  if (store.migratedFrom)
    log.info(`Migrated the store from format ${store.migratedFrom}. Earlier releases now refuse it.`);

  const stopping = new AbortController();
  const { dispatcher, health } = service;
  const chores = [
    repeat(DISPATCH_EVERY_MS, () =>
      dispatcher.dispatch(stopping.signal).catch((error) => health.report(error, 'Taking due work')),
    ),
    repeat(TIDY_EVERY_MS, () =>
      service.tidy(stopping.signal).catch((error) => health.report(error, 'Tidying the store')),
    ),
  ];

  return {
    service,
    secret: (await store.setting('secret')) as string,
    oidc: config.oidc,
    api: createApi(service, {
      localhostOpen: server.localhost_open,
      allowOrigins: server.allow_origins,
      stopping: stopping.signal,
      onAnswered: (answered, fault) => logCall(log, answered, fault),
    }),
    ownerToken(port) {
      if (tokens.token) return tokens.token;
      const file = ownerTokenFile(server.host, port, env);
      tokens.token = readOwnerToken(file);
      if (!tokens.token) {
        tokens.token = newSecret();
        writePrivate(file, `${tokens.token}\n`);
      }
      log.info(`The owner's token is in ${file}, where your own aip finds it.`);
      return tokens.token;
    },
    stop: () => stopping.abort(),
    async close() {
      stopping.abort();
      await Promise.all(chores.map((stop) => stop()));
      await store.close();
    },
  };
}

/** Never runs a chore while its last turn is unfinished. Gives a function that stops it. */
function repeat(everyMs: number, chore: () => Promise<void>): () => Promise<void> {
  let running: Promise<void> | undefined;
  const timer = setInterval(() => {
    running ??= chore().finally(() => {
      running = undefined;
    });
  }, everyMs).unref();
  return async () => {
    clearInterval(timer);
    await running;
  };
}
