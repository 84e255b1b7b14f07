import { type Command, Option } from 'commander';
import { isAgent } from '../../agents/target.ts';
import type { AgentFlags } from '../agents/run.ts';
import { folderToWrite } from '../path-flags.ts';

const packs = () => import('../agents/packs.ts');
const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

/** Lets `aip run` take an agent as well. `runProcedure` gets whatever is not one. */
export function runAgentsToo<Flags>(
  command: Command,
  runProcedure: (target: string, flags: Flags, command: Command) => Promise<void>,
): void {
  const own = [
    new Option('-f, --on-files <glob>', 'make each matching file an input; may be repeated')
      .argParser(collect)
      .conflicts('input'),
    new Option('-w, --watch', "run again whenever the agent's file changes"),
    new Option('-v, --verbose', 'print each prompt, reply and output'),
    new Option('-o, --open', "open the agent's file in your editor"),
    new Option('--dry <stage>', 'stop before the request, or after the response; Output is not run').choices([
      'req',
      'res',
    ]),
    new Option('-s, --single-shot', 'exit after the run, and do not wait for a key'),
    new Option('--ni').hideHelp().implies({ singleShot: true }),
    new Option('--old-term').hideHelp(),
  ];
  for (const option of own)
    command.addOption(option.helpGroup('For an agent (where -i is one input as text, and may be repeated):'));
  const inputs: string[] = [];
  command.on('option:input', (input: string) => inputs.push(input));

  command.allowExcessArguments().action(async (target: string, flags: Flags & AgentFlags) => {
    if (command.args.length > 1) {
      const hint = flags.onFiles ? '. Put quotes around the glob of -f, so that the shell does not expand it' : '';
      command.error(`error: run takes one target, and was given ${command.args.length}${hint}`);
    }
    const forAgent = isAgent(target);
    const misplaced = command.options.find(
      (option) =>
        command.getOptionValueSource(option.attributeName()) === 'cli' &&
        option.long !== '--input' &&
        own.includes(option) !== forAgent,
    );
    if (misplaced) {
      const kind = forAgent ? 'an agent' : `no agent: there is no ${target}.aip or ${target}/main.aip`;
      command.error(`error: ${misplaced.long} is for ${forAgent ? 'procedures' : 'agents'}, and ${target} is ${kind}`);
    }
    if (forAgent) return (await import('../agents/run.ts')).run(target, { ...flags, inputs });
    if (inputs.length > 1) command.error('error: a procedure takes one --input');
    return runProcedure(target, flags, command);
  });
}

/** Lets `aip list` show packs as well. Its JSON is the catalog alone. */
export function listPacksToo(command: Command, listCatalog: (flags: { json?: boolean }) => Promise<void>): void {
  command
    .argument('[packs]', 'only these packs: namespace@, @name or namespace@name')
    .addOption(new Option('-o, --open', "open the first pack's folder in your editor").conflicts('json'))
    .action(async (filter: string | undefined, flags: { json?: boolean; open?: boolean }) => {
      if (flags.json && filter) command.error('error: --json lists the catalog alone, and takes no pack name');
      return flags.json ? listCatalog(flags) : (await packs()).list(filter, flags, () => listCatalog(flags));
    });
}

export function addAgentCommands(program: Command): void {
  program
    .command('init')
    .description('create .aipack/ here and ~/.aipack-base/, where they are missing')
    .argument('[folder]', 'the workspace', '.')
    .action(async (folder: string) => (await packs()).init(folder));
  program
    .command('init-base')
    .description('renew the default settings and the bundled packs in ~/.aipack-base/')
    .action(async () => (await packs()).renewBase());
  program
    .command('pack')
    .description('make a .aipack archive of a folder')
    .argument('<folder>')
    .option('-o, --output <dir>', 'where to put the archive', folderToWrite, '.')
    .action(async (folder: string, { output }: { output: string }) => (await packs()).pack(folder, output));
  program
    .command('install')
    .description('install a pack')
    .argument('<source>', 'a .aipack file or address, a git repository[#folder], or namespace@name')
    .option('--force', 'replace the same or a newer version')
    .action(async (source: string, flags: { force?: boolean }) => (await packs()).install(source, flags));
  program
    .command('unpack')
    .description('copy a pack into .aipack/pack/custom/, to edit it')
    .argument('<namespace@name>')
    .option('--force', 'replace an earlier copy')
    .action(async (name: string, flags: { force?: boolean }) => (await packs()).unpack(name, flags));
  program
    .command('check-keys')
    .description('show which model providers have a key')
    .action(async () => (await packs()).checkKeys());
  program
    .command('create-gitignore')
    .description('write .aipack/.gitignore')
    .option('--force', 'replace the one that is there')
    .action(async (flags: { force?: boolean }) => (await packs()).createGitignore(flags));
}
