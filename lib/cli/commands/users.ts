import type { Command } from 'commander';
import type { Scope } from '../../protocol/access/scopes.ts';
import { print, printRows } from '../output.ts';
import { SCOPE_HELP, scopeList } from './scopes.ts';
import { client, JSON_FLAG, type JsonFlag } from './shared.ts';

interface UserFlags {
  service?: boolean;
  scopes?: Scope[];
  password?: true | string;
}

const PASSWORD_FLAG = [
  '--password [password]',
  'for the console; with no value, it is asked for or read from standard input',
] as const;

const askPassword = async ({ password }: UserFlags): Promise<string | undefined> =>
  password === true ? (await import('../read-password.ts')).readPassword() : password;

const describeScopes = ({ scopes }: { scopes: Scope[] }): string =>
  scopes.length > 0 ? `the scopes ${scopes.join(', ')}` : 'no scopes';

async function add(name: string, flags: UserFlags): Promise<void> {
  const kind = flags.service ? 'service' : 'user';
  const added = await (await client()).access.addUser({
    name,
    kind,
    scopes: flags.scopes,
    password: await askPassword(flags),
  });
  print(
    `Added the ${kind} ${added.name}, with ${describeScopes(added)}. \`aip token create ${added.name}\` makes a token.`,
  );
}

async function set(name: string, flags: UserFlags, command: Command): Promise<void> {
  if (!flags.scopes && flags.password === undefined) command.error('error: give --scopes, --password or both');
  const changed = await (await client()).access.changeUser(name, {
    scopes: flags.scopes,
    password: await askPassword(flags),
  });
  print(`${changed.name} has ${describeScopes(changed)}${flags.password ? ', and a new password' : ''}.`);
}

export function addUserCommands(program: Command): void {
  const user = program.command('user').description('add, change, list and disable people and services');
  user
    .command('add')
    .description('add a person, or a service')
    .argument('<name>')
    .option('--service', 'an agent or a worker, not a person')
    .option('--scopes <list>', 'what it may do (default: run)', scopeList)
    .option(...PASSWORD_FLAG)
    .addHelpText('after', SCOPE_HELP)
    .action(add);
  user
    .command('set')
    .description("replace someone's scopes or password")
    .argument('<name>')
    .option('--scopes <list>', 'what it may do', scopeList)
    .option(...PASSWORD_FLAG)
    .addHelpText('after', SCOPE_HELP)
    .action(set);
  user
    .command('list')
    .description('list people and services')
    .option(...JSON_FLAG)
    .action(async ({ json }: JsonFlag) =>
      printRows(await (await client()).access.users(), json, 'There are no users.', {
        NAME: (row) => row.name,
        KIND: (row) => row.kind,
        STATE: (row) => (row.disabled ? 'disabled' : 'active'),
        SCOPES: (row) => row.scopes.join(','),
      }),
    );
  user
    .command('disable')
    .description('shut someone out, with all their tokens and sessions; their record stays')
    .argument('<name>')
    .action(async (name: string) => print(`${(await (await client()).access.disableUser(name)).name} is disabled`));
}
