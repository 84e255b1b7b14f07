import type { Command } from 'commander';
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
import { restartWithSmallYoungHeap } from './young-heap.ts';

if (process.argv[2] === 'server' || process.argv[2] === 'up') restartWithSmallYoungHeap();

const program = newProgram(
  'aip',
  'Write, run and audit governed agent workflows.',
  `aip ${VERSION} format ${FORMAT_VERSION}`,
);
const GROUPS: [heading: string, add: (program: Command) => void][] = [
  ['Runs:', addRunCommands],
  ['Catalog:', addCatalogCommands],
  ['Governance:', addGovernanceCommands],
  ['Evidence:', addEvidenceCommands],
  ['Writing procedures:', addSpecCommands],
  ['Agents and packs:', addAgentCommands],
  ['Serving:', addServingCommands],
  ['Settings and access:', addAccessCommands],
  ['Settings and access:', addUserCommands],
  ['Settings and access:', addSelfCommands],
];
// Only help and a mistyped name need every command.
// Declaring them all takes `aip resume` from 1.9 to 2.0 times bare Node.
for (const [heading, add] of GROUPS) {
  add(program.commandsGroup(heading));
  if (program.commands.some((command) => command.name() === process.argv[2])) break;
}
void runProgram(program);
