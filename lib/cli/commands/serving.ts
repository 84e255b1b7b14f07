import type { Command } from 'commander';
import type { McpFlags } from '../mcp.ts';
import { existingFolder, folderToWrite } from '../path-flags.ts';
import { wholeNumber } from '../program.ts';
import type { WorkFlags } from '../work.ts';
import { withAgentFlags } from './agent-flags.ts';

const withServerFlags = (command: Command): Command =>
  command
    .option('--config <file>', 'settings (default: ./aip-server.toml, then ~/.config/aip/server.toml)')
    .option('--env-file <file>', 'variables (default: ./.env)')
    .option('--host <address>', 'listen here (default: 127.0.0.1)')
    .option('--port <n>', 'listen on this port (default: 8000)')
    .option('--token <token>', "the owner's token (default: one is made and saved for you)")
    .option('--read-token <token>', 'a token that can read and start runs')
    .option('--localhost-open', 'treat callers on this machine as the owner, with no token')
    .option('--no-localhost', 'do not, whatever the settings say')
    .option('--allow-origin <origin...>', "let this site's pages call the API")
    .option('--log-level <level>', 'debug, info, warn, error or silent')
    .option('--backend <kind>', 'filesystem (the default) or neo4j')
    .option('--root <dir>', "the filesystem backend's folder (default: ~/.local/share/aip/server)")
    .option('--uri <uri>', "Neo4j's address")
    .option('--user <name>', "Neo4j's user")
    .option('--password <password>', "Neo4j's password")
    .option('--database <name>', "Neo4j's database");

const withWorkFlags = (command: Command): Command =>
  withAgentFlags(command)
    .option('--server <url>', 'in place of the one that is set')
    .option('--concurrency <n>', 'scripts and model calls at once', wholeNumber, 4)
    .option(
      '--workdir <dir>',
      'the folder that scripts get as AIP_WORKDIR (default: ~/.aip/work/<run>)',
      folderToWrite,
    );

const NO_OPEN = ['--no-open', 'print the link, and open no browser'] as const;

export function addServingCommands(program: Command): void {
  withServerFlags(program.command('up'))
    .description('start a server and open its console; a new store gets the examples')
    .option('--demo', 'use a separate store, filled with a few hundred made-up runs')
    .option(...NO_OPEN)
    .action(async (options) => (await import('../serve.ts')).up(options));
  withServerFlags(program.command('server'))
    .description('serve the API and the console')
    .option('--init', 'write a settings file with every setting explained')
    .option('--example-config', 'print that file')
    .action(async (options) => (await import('../serve.ts')).serve(options));
  withWorkFlags(program.command('console'))
    .description('sign in to the console, and run the scripts of the runs started there')
    .option(...NO_OPEN)
    .action(async (flags: WorkFlags) => {
      const { clientFor, hostConsole } = await import('../work.ts');
      await hostConsole(clientFor(flags), flags);
    });
  withWorkFlags(program.command('worker'))
    .description('run the scripts and models of your delegated runs on this machine')
    .option('--all', "everyone's, which needs the work scope")
    .action(async (flags: WorkFlags) => {
      const { clientFor, work } = await import('../work.ts');
      await work(clientFor(flags), flags);
    });
  const copy = program
    .command('db')
    .description("work on a server's store")
    .command('copy')
    .description('copy a store into an empty one, to back it up or to change backend; the server may be running')
    .option('--from <store>', "a folder, or a Neo4j address (default: the server's own store)")
    .requiredOption('--to <store>', 'a folder, or a Neo4j address', (store) =>
      store.includes('://') ? store : folderToWrite(store),
    )
    .option('--config <file>', "the server's settings")
    .option('--env-file <file>', 'variables (default: ./.env)')
    .action(async (flags) => (await import('../db-copy.ts')).dbCopy(flags));
  for (const side of ['from', 'to']) {
    for (const part of ['user', 'password', 'database'])
      copy.option(`--${side}-${part} <${part}>`, "for Neo4j (default: the server's)");
  }
  program
    .command('mcp')
    .description('serve the catalog and its runs to an agent, as MCP tools on standard input and output')
    .option('--server <url>', 'in place of the one that is set')
    .option('--workdir <dir>', 'the folder that scripts get as AIP_WORKDIR (default: this one)', existingFolder)
    .option('--wait <seconds>', 'how long a tool call stays before it reports a run as running', wholeNumber, 20)
    .action(async (flags: McpFlags) => (await import('../mcp.ts')).serveMcp(flags));
}
