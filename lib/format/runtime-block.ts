import type { Sha256 } from './revision.ts';
import { FORMAT_VERSION } from './version.ts';

/** Opens every skill's body, so that an agent with no AIP tooling can still follow the procedure. */
export const RUNTIME_BLOCK = `# AIP runtime — format ${FORMAT_VERSION}

The YAML at the foot of this file is a procedure: a graph of typed steps. If the \`aip\` command is at hand, run \`aip run <this folder>\` and act only where it pauses. If not, walk the graph yourself by the rules here, without skipping, merging or improvising a step.

## Rules

Keep one JSON object, the state. It begins as the values of the first step's \`inputs\`, which come from whoever asked for the work. Start at that step, and after each one go to the step that its \`inputs_to\` names.

A step may use only the keys in its own \`inputs\`. Check that the state has each of them, with the type given, before you begin the step. What the step yields joins the state; a step that a loop brings you back to replaces its earlier values. When a check fails, stop and say which step failed and why.

What you do at a step depends on its \`kind\`:

- **\`execution\`**: make sure first that the machine has all that \`requires\` lists. In the folder that holds \`script\`, run \`command\` (or, without one, \`python <script>\`). Send it \`{"state": <the inputs>, "assets": {<file name without extension>: <its text>}, "expects": <the next step and its inputs>}\` on stdin. In its environment, set \`AIP_WORKDIR\` to a folder for the run's files, \`AIP_RUN_ID\` to a name for the run, and \`AIP_STEP_KEY\` to a name for this visit to the step, which a retry keeps. It must exit 0 and print one JSON object whose keys are exactly \`outputs\`. If it does not, report the failure; never do a script's work by hand.
- **\`decision\`**: answer every one of \`questions\` from the inputs, looking back at earlier steps only if \`history\` is true. A \`noul\` yields true or false, a \`choice\` one of its labels, a \`score\` the number of a level, counted from 0. Each answer is kept under its question's name. Where you are in doubt, above all on a question in \`thresholds\`, ask a person.
- **\`client_task\`**: fill in \`template\`, where \`{key}\` is an input, \`{assets[name]}\` the text of an asset and \`{meta.name}\` this skill's name. Do what it asks, opening one of \`references\` only when its description fits the case. Yield exactly \`outputs\`.
- **\`router\`**: look up the state's value for \`branch_on\` in \`branches\`, and go to that step. A value that is not listed stops the run.
- **\`end\`**: the run is over. Its result is this step's \`inputs\`, and nothing else from the state.`;

/** The blocks that the format's own releases published, which we know by hash alone. */
const PUBLISHED_BLOCKS = new Map([
  ['f94c9a132dad99f2e89a03de4c2b1ac0d35a5853b5a32cbba022df50d2bc7602', '0.5a1'],
  ['7c63ad5830d619541498163b459338dc7359ad74e160ba5bf26a6b4091f0a79c', '0.6a0'],
  ['b625e7a169315a9b5f8798a1205449ecd929bd060fdb43cf67868609162a936f', '0.6a1'],
]);

/** The format of the block that these lines are, if they are one that we know. */
export function blockVersion(lines: readonly string[], sha256: Sha256): string | undefined {
  const text = lines.map((line) => line.trimEnd()).join('\n');
  return text.trim() === RUNTIME_BLOCK ? FORMAT_VERSION : PUBLISHED_BLOCKS.get(sha256(text.trim()));
}

export const isLastBlockLine = (line: string): boolean => line.startsWith('- **`end`**');

/** The format that a block's heading claims. */
export const headingVersion = (line: string): string | undefined => /^\s*# AIP runtime\W+format (\S+)/.exec(line)?.[1];
