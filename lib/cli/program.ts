import { Command, CommanderError, InvalidArgumentError } from 'commander';
import { errorCode, FileError } from '../host/files.ts';
import { plain, tell } from './output.ts';

const USAGE_ERROR = 2;

export const newProgram = (name: string, description: string, version: string): Command =>
  new Command(name)
    .description(description)
    .version(version)
    .enablePositionalOptions()
    .exitOverride()
    .showSuggestionAfterError();

export function wholeNumber(text: string): number {
  if (!/^[1-9]\d{0,8}$/.test(text)) throw new InvalidArgumentError('It must be a whole number, 1 or more.');
  return Number(text);
}

/** Errors that we raised, and the system's, explain themselves. Any other is a fault of ours. */
export const isExpected = (error: unknown): error is Error =>
  error instanceof Error && ('kind' in error || errorCode(error) !== undefined);

export async function runProgram(program: Command): Promise<void> {
  // `aip list | head` closes the pipe, which is no failure.
  process.stdout.on('error', (error) => {
    if (errorCode(error) === 'EPIPE') process.exit();
    tell(`${program.name()}: ${new FileError('Standard output', 'written', error).message}`);
    process.exit(1);
  });
  try {
    await program.parseAsync();
  } catch (error) {
    if (error instanceof CommanderError) {
      process.exitCode = error.exitCode === 0 ? 0 : USAGE_ERROR;
      return;
    }
    tell(`${program.name()}: ${plain(isExpected(error) ? error.message : ((error as Error).stack ?? String(error)))}`);
    process.exitCode = 1;
  }
}
