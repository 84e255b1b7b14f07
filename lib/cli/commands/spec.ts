import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { type Command, Option } from 'commander';
import { type Issue, isError } from '../../format/issues.ts';
import { FileError, makeFolder } from '../../host/files.ts';
import { packagePath } from '../../host/package.ts';
import { print, tell } from '../output.ts';
import { fileToWrite, folderToWrite } from '../path-flags.ts';
import { issueView, verdictView } from '../views/issues.ts';
import { JSON_FLAG, type JsonFlag } from './shared.ts';

export const COMPILE_SKILL = 'aip-compile';
const RUNTIME_SKILL = 'aip-runtime';

/** JSON lines for a program, as the format has it; on a terminal, a place that an editor can open, and its line. */
export function reportIssues(issues: readonly Issue[]): void {
  const lines = process.stderr.isTTY
    ? issues.toSorted((a, b) => a.path.localeCompare(b.path) || a.line - b.line).map(issueView)
    : issues.map((issue) => JSON.stringify(issue));
  for (const line of lines) tell(line);
}

async function validate(dir: string): Promise<void> {
  const { validateFolder } = await import('../../client/skills/folder.ts');
  const { issues, procedure } = validateFolder(dir);
  reportIssues(issues);
  if (!procedure) process.exitCode = 1;
  if (process.stdout.isTTY) return print(verdictView(dir, issues));
  const errors = issues.filter(isError).length;
  const warnings = issues.length > errors ? ` (${issues.length - errors} warning(s) — see stderr)` : '';
  print(
    procedure
      ? `VALID: ${dir} (name: ${procedure.meta.name})${warnings}`
      : `INVALID: ${errors} error(s)${warnings} — see stderr`,
  );
}

function emit(text: string, file: string | undefined): void {
  if (file) {
    makeFolder(path.dirname(file));
    try {
      writeFileSync(file, `${text}\n`);
    } catch (error) {
      throw new FileError(file, 'written', error);
    }
  }
  print(file ?? text);
}

async function example(name: string | undefined, { out }: { out: string }): Promise<void> {
  const [{ exampleDir, exampleNames }, { loadSkill }, { writeNewSkill }] = await Promise.all([
    import('../../client/skills/examples.ts'),
    import('../../client/skills/folder.ts'),
    import('../../client/skills/write.ts'),
  ]);
  print(name ? writeNewSkill(out, name, loadSkill(exampleDir(name)).files) : exampleNames().join('\n'));
}

async function runtime({ write, skill, out }: { write?: string; skill?: boolean; out?: string }): Promise<void> {
  if (out) return (await import('../skills.ts')).installSkills([RUNTIME_SKILL], undefined, out);
  const text = skill
    ? readFileSync(packagePath('skills', RUNTIME_SKILL, 'SKILL.md'), 'utf8').trimEnd()
    : (await import('../../format/runtime-block.ts')).RUNTIME_BLOCK;
  emit(text, write);
}

function addSkillCommands(command: Command, skills: readonly string[]): void {
  const withPlace = (name: string): Command =>
    command
      .command(name)
      .argument('[agent]', 'one that `skill list` names (default: each that is found)')
      .option('--path <dir>', 'a folder of skills, such as ./.claude/skills', folderToWrite);
  withPlace('install')
    .description('write them, or bring them up to date')
    .action(async (agent: string | undefined, flags: { path?: string }) =>
      (await import('../skills.ts')).installSkills(skills, agent, flags.path),
    );
  command
    .command('list')
    .description('show the agents, and which have them')
    .option(...JSON_FLAG)
    .action(async ({ json }: JsonFlag) => (await import('../skills.ts')).listSkills(skills, json));
  withPlace('remove')
    .description('take them away')
    .action(async (agent: string | undefined, flags: { path?: string }) =>
      (await import('../skills.ts')).removeSkills(skills, agent, flags.path),
    );
}

/** Those that `aip-spec` has too. It installs only the skill for compiling. */
export function addSpecCommands(program: Command, skills: readonly string[] = [COMPILE_SKILL, RUNTIME_SKILL]): void {
  program
    .command('new')
    .description("start a procedure's folder, with its source material inside")
    .argument('<name>')
    .option('--from <file...>', 'the files or folders that it is compiled from')
    .option('--out <dir>', 'write it inside this folder', folderToWrite, '.')
    .action(async (name: string, { from = [], out }: { from?: string[]; out: string }) =>
      print((await import('../../client/skills/scaffold.ts')).scaffold(name, from, out)),
    );
  program.command('validate').description("check a skill's folder").argument('<folder>').action(validate);
  program
    .command('example')
    .description('list the examples, or write one out')
    .argument('[name]')
    .option('--out <dir>', 'write it inside this folder', folderToWrite, '.')
    .action(example);
  program
    .command('schema')
    .description('print the JSON Schema of a procedure')
    .option('--write <file>', 'write it to a file', fileToWrite)
    .action(async ({ write }: { write?: string }) => {
      const { procedureJsonSchema } = await import('../../format/schema.ts');
      emit(JSON.stringify(procedureJsonSchema(), null, 2), write);
    });
  program
    .command('runtime')
    .description("print the runtime block, which opens every skill's body")
    .option('--write <file>', 'write it to a file', fileToWrite)
    .option('--skill', `print the ${RUNTIME_SKILL} skill instead`)
    .addOption(
      new Option('--out <dir>', 'write that skill into this folder of skills')
        .argParser(folderToWrite)
        .conflicts('write'),
    )
    .action(runtime);
  addSkillCommands(program.command('skill').description(`give your coding agents ${skills.join(' and ')}`), skills);
}
