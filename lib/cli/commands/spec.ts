import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import type { Command } from 'commander';
import { formatIssue, type Issue, isError } from '../../format/issues.ts';
import { paint, plain, print, tell } from '../output.ts';

/** JSON lines for a program, as the format has it; on a terminal, lines that an editor can open. */
export function reportIssues(issues: readonly Issue[]): void {
  for (const issue of issues) {
    const label = isError(issue) ? paint('red', 'error') : paint('yellow', 'warning');
    tell(
      process.stderr.isTTY
        ? `${label} ${plain(formatIssue(issue))} ${paint('dim', issue.kind)}`
        : JSON.stringify(issue),
    );
  }
}

async function validate(dir: string): Promise<void> {
  const { validateFolder } = await import('../../client/skills/folder.ts');
  const { issues, procedure } = validateFolder(dir);
  reportIssues(issues);
  const errors = issues.filter(isError).length;
  const warnings = issues.length > errors ? ` (${issues.length - errors} warning(s) — see stderr)` : '';
  print(
    procedure
      ? `VALID: ${dir} (name: ${procedure.meta.name})${warnings}`
      : `INVALID: ${errors} error(s)${warnings} — see stderr`,
  );
  if (!procedure) process.exitCode = 1;
}

function emit(text: string, file: string | undefined): void {
  if (file) {
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(file, `${text}\n`);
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

/** Those that `aip-spec` has too. */
export function addSpecCommands(program: Command): void {
  program.command('validate').description("check a skill's folder").argument('<folder>').action(validate);
  program
    .command('example')
    .description('list the examples, or write one out')
    .argument('[name]')
    .option('--out <dir>', 'write it inside this folder', '.')
    .action(example);
  program
    .command('schema')
    .description('print the JSON Schema of a procedure')
    .option('--write <file>', 'write it to a file')
    .action(async ({ write }: { write?: string }) => {
      const { procedureJsonSchema } = await import('../../format/schema.ts');
      emit(JSON.stringify(procedureJsonSchema(), null, 2), write);
    });
  program
    .command('runtime')
    .description("print the runtime block, which opens every skill's body")
    .option('--write <file>', 'write it to a file')
    .action(async ({ write }: { write?: string }) =>
      emit((await import('../../format/runtime-block.ts')).RUNTIME_BLOCK, write),
    );
}
