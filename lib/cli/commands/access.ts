import type { Command } from 'commander';
import type { Token } from '../../client/index.ts';
import { configFile } from '../../host/paths.ts';
import type { Scope } from '../../protocol/access/scopes.ts';
import { localTime, print, printJson, printRows, tell } from '../output.ts';
import { wholeNumber } from '../program.ts';
import { SCOPE_HELP, scopeList } from './scopes.ts';
import { client, DEFAULT_SERVER, JSON_FLAG, type JsonFlag } from './shared.ts';

interface ConfigFlags {
  server?: string;
  token?: string;
  decisionModel?: string;
  decisionLlm?: string;
  clear?: boolean;
}

async function config(flags: ConfigFlags): Promise<void> {
  const { configure, settings } = await import('../../client/settings.ts');
  const { decisionModel: decisionModelKey, ...others } = flags;
  if (flags.decisionLlm) (await import('../../client/runs/models.ts')).findKeyVariable(flags.decisionLlm);
  if (Object.keys(flags).length > 0) configure({ ...others, decisionModelKey });
  const now = settings();
  const line = (label: string, value: string | undefined, variable: string): string =>
    `${label.padEnd(16)}${value ?? 'not set'}${process.env[variable] ? ` (from ${variable})` : ''}`;
  print(line('server', now.server, 'AIP_SERVER'));
  print(line('token', now.token && 'set', 'AIP_TOKEN'));
  print(line('decision model', now.decisionModelKey && 'set', 'TYPESAFE_API_KEY'));
  print(line('decision llm', now.decisionLlm, 'AIP_DECISION_LLM'));
  print(`${'file'.padEnd(16)}${configFile(process.env)}`);
}

async function showToken(flags: { server?: string }): Promise<void> {
  const [{ settings }, { NotFound }] = await Promise.all([
    import('../../client/settings.ts'),
    import('../../client/errors.ts'),
  ]);
  const { server, token } = settings({ server: settings(flags).server ?? DEFAULT_SERVER });
  if (!token)
    throw new NotFound('not_found', `There is no token for ${server} here. \`aip config --token TOKEN\` saves one.`);
  print(token);
}

interface CreateFlags extends JsonFlag {
  user?: string;
  scopes?: Scope[];
  label?: string;
  days?: number;
}

async function createToken(
  owner: string | undefined,
  { user = owner, scopes, label, days, json }: CreateFlags,
): Promise<void> {
  const made = await (await client()).access.createToken({ principal: user, scopes, label, expires_in_days: days });
  if (json) return printJson(made);
  print(made.token);
  tell(
    `Token ${made.id} belongs to ${made.principal}, with the scopes ${made.scopes.join(', ')}. It is not shown again.`,
  );
}

function tokenState({ revoked, expires_at }: Token): string {
  if (revoked) return 'revoked';
  if (!expires_at) return 'active';
  return Date.parse(expires_at) <= Date.now() ? 'expired' : `until ${localTime(expires_at)}`;
}

function addTokenCommands(token: Command): void {
  token
    .command('create')
    .description('make a token, and print it once')
    .argument('[user]', 'the user or service that it belongs to (default: you)')
    .option('--user <name>', 'the same')
    .option('--scopes <list>', "some of its owner's scopes (default: all)", scopeList)
    .option('--label <text>', 'what it is for')
    .option('--days <n>', 'it expires after this many', wholeNumber)
    .option(...JSON_FLAG)
    .addHelpText('after', SCOPE_HELP)
    .action(createToken);
  token
    .command('list')
    .description('list tokens, without their secrets')
    .option(...JSON_FLAG)
    .action(async ({ json }: JsonFlag) =>
      printRows(await (await client()).access.tokens(), json, 'No token has been made.', {
        ID: (row) => row.id,
        OWNER: (row) => row.principal,
        SCOPES: (row) => row.scopes.join(','),
        STATE: tokenState,
        LABEL: (row) => row.label,
      }),
    );
  token
    .command('revoke')
    .description('end a token, and the console sessions that it opened')
    .argument('<id>')
    .action(async (id: string) => print(`Token ${(await (await client()).access.revokeToken(id)).id} is revoked`));
  token
    .command('show')
    .description('print the token that aip uses, for curl')
    .option('--server <url>', 'in place of the one that is set')
    .action(showToken);
}

export function addAccessCommands(program: Command): void {
  program
    .command('config')
    .description('show the settings of this client, or change them')
    .option('--server <url>', 'where published procedures and their runs are')
    .option('--token <token>', 'for that server')
    .option('--decision-model <key>', 'a TypeSafe key, with which TypeSafe answers decisions')
    .option('--decision-llm <model>', 'a chat model that answers them instead')
    .option('--clear', 'forget them all')
    .action(config);
  addTokenCommands(program.command('token').description('make, list, revoke and show tokens'));
}
