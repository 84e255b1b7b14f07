#!/usr/bin/env node
import { FORMAT_VERSION } from '../format/version.ts';
import { addSpecCommands } from './commands/spec.ts';
import { newProgram, runProgram } from './program.ts';

const program = newProgram('aip-spec', 'The AIP format: its validator, schema and examples.', FORMAT_VERSION);
addSpecCommands(program);
void runProgram(program);
