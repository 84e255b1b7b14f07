import { homedir } from 'node:os';
import path from 'node:path';

export type Env = Readonly<Record<string, string | undefined>>;

/** Settings name the home folder as `~` where no shell expands it. */
export const expandHome = (place: string): string => place.replace(/^~(?=$|[/\\])/, () => homedir());

const setting = (value: string | undefined, ...inHome: string[]): string =>
  value ? path.resolve(expandHome(value)) : path.join(homedir(), ...inHome);

/** Run files and cached skills. */
export const aipHome = (env: Env): string => setting(env.AIP_HOME, '.aip');

/** The client's settings. `server.toml` and saved tokens lie beside it. */
export const configFile = (env: Env): string => setting(env.AIP_CONFIG, '.config', 'aip', 'config.json');
export const configDir = (env: Env): string => path.dirname(configFile(env));

export const defaultStoreRoot = (): string => setting(undefined, '.local', 'share', 'aip', 'server');
