import { FORMAT_VERSION } from '../format/version.ts';
import { addSpecCommands, COMPILE_SKILL } from './commands/spec.ts';
import { newProgram, runProgram } from './program.ts';

const program = newProgram('aip-spec', 'The AIP format: its validator, schema and examples.', FORMAT_VERSION);
addSpecCommands(program, [COMPILE_SKILL]);
void runProgram(program);
