import { once } from 'node:events';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { Refusal } from '../engine/refusal.ts';
import { writePrivate } from '../host/files.ts';
import { writeFault } from '../host/path-faults.ts';
import { defaultStoreRoot } from '../host/paths.ts';
import { defaultConfigPath, type Flags, loadConfig } from '../server/config.ts';
import { EXAMPLE_CONFIG } from '../server/example-config.ts';
import type { DemoClock } from './demo/fill.ts';
import { print } from './output.ts';
import { stopSignals } from './signals.ts';

type Options = Record<string, unknown>;

/** Commander gives `--read-token` as `readToken`, and `--no-localhost` as `localhost: false`. */
function toServerFlags({ localhost, ...options }: Options): Flags {
  const flags = Object.entries(options).map(([name, value]) => [
    name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`),
    value,
  ]);
  return { ...Object.fromEntries(flags), ...(localhost === false && { 'localhost-open': false }) };
}

function init(named: unknown): void {
  const file = named ? path.resolve(String(named)) : defaultConfigPath(process.env);
  if (existsSync(file))
    throw new Refusal(
      'conflict',
      `${file} already exists, and is left as it is. --example-config prints the template.`,
    );
  const fault = named && writeFault(file);
  if (fault) throw new Refusal('invalid_request', `--config ${named} cannot be used: ${fault}.`);
  writePrivate(file, EXAMPLE_CONFIG);
  print(file);
}

export async function serve(options: Options): Promise<void> {
  if (options.exampleConfig) return print(EXAMPLE_CONFIG.trimEnd());
  if (options.init) return init(options.config ?? process.env.AIP_SERVER_CONFIG);
  const config = loadConfig(toServerFlags(options), process.env);
  const { startServer } = await import('../server/server.ts');
  const server = await startServer(config);
  await once(stopSignals().first, 'abort');
  await server.close();
  process.exit();
}

export async function up({ demo, ...options }: Options): Promise<void> {
  // The demo keeps out of the store that the settings name.
  const apart = demo
    ? { backend: 'filesystem', root: options.root ?? path.join(defaultStoreRoot(), '..', 'demo') }
    : {};
  const config = loadConfig({ ...toServerFlags(options), ...apart }, process.env);
  const [{ startServer }, { Client }, { exampleDir, exampleNames }, { hostConsole }] = await Promise.all([
    import('../server/server.ts'),
    import('../client/index.ts'),
    import('../client/skills/examples.ts'),
    import('./work.ts'),
  ]);
  const clock: DemoClock = { at: undefined };
  const server = await startServer(config, () => clock.at ?? Date.now());
  try {
    // A copy, because Next sets NODE_ENV and more once it is loaded, and scripts must not inherit those.
    const client = new Client({ server: server.url, token: server.ownerToken, env: { ...process.env } });
    const isNew = (await client.list()).length === 0;
    if (isNew && demo) {
      print('Making demo data…');
      await new (await import('./demo/fill.ts')).Demo(server.service, clock).fill();
    } else if (isNew) {
      for (const name of exampleNames()) print(`Published the example ${(await client.publish(exampleDir(name))).id}`);
    }
    // The demo's runs were started by its agent, and must go on when they are answered.
    await hostConsole(client, { open: options.open === true, all: demo === true });
  } finally {
    await server.close();
  }
  // Next keeps timers of its own.
  process.exit();
}
