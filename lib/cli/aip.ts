import { FORMAT_VERSION } from '../format/version.ts';
import { VERSION } from '../host/package.ts';
import { addAccessCommands } from './commands/access.ts';
import { addAgentCommands } from './commands/agents.ts';
import { addCatalogCommands } from './commands/catalog.ts';
import { addEvidenceCommands } from './commands/evidence.ts';
import { addGovernanceCommands } from './commands/governance.ts';
import { addRunCommands } from './commands/runs.ts';
import { addSelfCommands } from './commands/self.ts';
import { addServingCommands } from './commands/serving.ts';
import { addSpecCommands } from './commands/spec.ts';
import { addUserCommands } from './commands/users.ts';
import { newProgram, runProgram } from './program.ts';

const program = newProgram(
  'aip',
  'Write, run and audit governed agent workflows.',
  `aip ${VERSION} format ${FORMAT_VERSION}`,
);
addRunCommands(program.commandsGroup('Runs:'));
addCatalogCommands(program.commandsGroup('Catalog:'));
addGovernanceCommands(program.commandsGroup('Governance:'));
addEvidenceCommands(program.commandsGroup('Evidence:'));
addSpecCommands(program.commandsGroup('Writing procedures:'));
addAgentCommands(program.commandsGroup('Agents and packs:'));
addServingCommands(program.commandsGroup('Serving:'));
addAccessCommands(program.commandsGroup('Settings and access:'));
addUserCommands(program);
addSelfCommands(program);
void runProgram(program);
