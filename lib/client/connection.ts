import { existsSync } from 'node:fs';
import { quote } from '../format/wording.ts';
import type { Env } from '../host/paths.ts';
import type { DecisionModel } from '../models/decisions/decision-model.ts';
import type { Environment } from './driver/options.ts';
import { NoServer } from './errors.ts';
import { Http } from './http.ts';
import { ConfiguredModels, type Models } from './runs/models.ts';
import { isSameServer, type Settings, settings } from './settings.ts';

/** Where a client's calls go. */
export class Connection {
  readonly env: Env;
  readonly settings: Settings;
  readonly models: Models;

  constructor(given: Settings, env: Env, decisionModel?: DecisionModel) {
    this.env = env;
    this.settings = settings(given, env);
    this.models = new ConfiguredModels(this.settings, env, decisionModel);
  }

  get environment(): Environment {
    return { env: this.env, models: this.models, secrets: [this.settings.token, this.settings.decisionModelKey] };
  }

  http(): Http {
    if (!this.settings.server) throw new NoServer();
    return new Http(this.settings.server, this.settings.token);
  }

  /** For a run file, which may name another server than the one that is set, and must not get that one's token. */
  httpTo(server: string): Http {
    const own = this.settings.server;
    if (own && isSameServer(own, server)) return this.http();
    return new Http(server, settings({ server }, own ? { ...this.env, AIP_TOKEN: undefined } : this.env).token);
  }

  /** With a server set, a bare name means the catalog even where a folder has that name; `./name` is the folder. */
  isFolder(target: string): boolean {
    if (/^\.|[/\\]/.test(target)) return true;
    if (this.settings.server) return false;
    if (existsSync(target)) return true;
    throw new NoServer(`There is no folder ${quote(target)} here, and no server to look for it on.`);
  }
}
