import { describe, expect, test } from 'vitest';
import { ISSUE_KINDS } from './issues.ts';
import { LIMITS } from './limits.ts';
import { RUNTIME_BLOCK } from './runtime-block.ts';
import { decision, end, FRONTMATTER, NOUL, router, skillOf } from './testing/skills.ts';
import { addStep, addToFrontmatter, BODY, edit, HERE, run, SKILL, spareTask, whole } from './testing/spoil.ts';

const NOT_UTF8 = Uint8Array.of(0xff, 0xfe, 0x41);

// kind, location, the one mistake, part of the message, and what else the folder has
const MISTAKES = [
  ['missing_skill_md', undefined, { 'SKILL.md': undefined, 'skill.md': '' }, 'does have skill.md'],
  ['missing_source_dir', undefined, {}, 'source/', { directories: [] }],
  ['unsafe_path', undefined, { '../up': HERE }, '".."'],
  ['unsafe_path', undefined, { '/etc/x': HERE }, 'absolute'],
  ['unsafe_path', undefined, { 'a\\b': HERE }, 'backslash'],
  ['unsafe_path', undefined, { 'a//b': HERE }, 'empty'],
  ['unsafe_path', undefined, { 'a\nb': HERE }, 'control character'],
  ['unsafe_path', undefined, { ['é'.repeat(128)]: HERE }, '255 bytes'],
  ['unsafe_path', undefined, { assets: HERE }, 'both a file and a folder'],
  ['unsafe_path', 'body:$.steps[2]', edit('script: scripts/', '▸script: scripts/../'), '".."'],
  ['invalid_encoding', undefined, whole(NOT_UTF8), 'UTF-8'],
  [
    'invalid_encoding',
    'body:$.steps[3]',
    { ...edit('[assets/policy', '[▸assets/policy'), 'assets/policy.md': NOT_UTF8 },
    'UTF-8',
  ],
  ['limit_exceeded', 'body:$.steps', edit('steps:\n', `▸steps:\n${'  - x\n'.repeat(LIMITS.steps - 4)}`), '2,001 steps'],

  ['missing_frontmatter', undefined, whole('▸# A skill\n'), 'must open with'],
  ['missing_frontmatter', undefined, whole(`\n▸---\n${FRONTMATTER}`), 'never closed'],
  [
    'invalid_frontmatter',
    undefined,
    edit('A skill for tests.', '▸Use when: refunds'),
    'in quotes: "Use when: refunds"',
  ],
  ['invalid_frontmatter', undefined, edit('A skill for tests.', '▸`aip` runs it'), 'in quotes'],
  ['invalid_frontmatter', undefined, edit(FRONTMATTER, '▸- a list\n'), 'mapping'],
  ['empty_body', undefined, whole(`---\n${FRONTMATTER}▸---\n\n`), 'Nothing follows'],
  ['missing_runtime_block', undefined, edit(RUNTIME_BLOCK, '▸# Steps'), '`aip runtime`'],
  [
    'missing_runtime_block',
    undefined,
    edit(RUNTIME_BLOCK, `▸${RUNTIME_BLOCK.replace('## Rules', '## Hints')}`),
    'edited',
  ],
  [
    'missing_runtime_block',
    undefined,
    edit('# AIP runtime — format 0.6a1', '▸# AIP runtime — format 0.8'),
    'format 0.8',
  ],
  ['runtime_block_outdated', undefined, edit('  aip-version: "0.6a1"', '▸  aip-version: "0.5a1"'), 'format 0.5a1'],
  ['invalid_body_format', undefined, edit('```yaml', '▸A note.\n```yaml'), 'followed directly'],
  ['invalid_body_format', undefined, edit(`\`\`\`yaml\n${BODY}\`\`\``, `▸\`\`\`yaml\n${BODY}`), 'never closed'],
  ['invalid_body_format', undefined, whole(`${SKILL['SKILL.md']}\n▸A note.\n`), 'Nothing may follow'],

  ['missing_required_frontmatter', '$.name', edit('name: demo\n', HERE), '"name"'],
  ['invalid_name', '$.name', edit('name: demo', '▸name: My_Demo'), 'lowercase'],
  ['name_mismatch', '$.name', edit('name: demo', '▸name: other'), '"other" and its folder "demo"'],
  ['invalid_description', '$.description', edit('description: A skill for tests.', '▸description: " "'), '1,024'],
  ['invalid_compatibility', '$.compatibility', addToFrontmatter(`▸compatibility: ${'x'.repeat(501)}`), '500'],
  ['invalid_allowed_tools', '$.allowed-tools', addToFrontmatter('▸allowed-tools: {a: b}'), 'tool names'],
  ['invalid_license', '$.license', addToFrontmatter('▸license: [MIT]'), 'text'],
  ['invalid_metadata', '$.metadata.tags', edit('metadata:', 'metadata:\n  ▸tags: [a]'), '"tags"'],
  ['invalid_metadata', '$.metadata', edit('metadata:\n  aip-version: "0.6a1"', '▸metadata: 0.6a1'), 'map keys'],
  [
    'missing_aip_version',
    '$.metadata.aip-version',
    edit('metadata:\n  aip-version', '▸metadata:\n  other'),
    'aip-version: "0.6a1"',
  ],
  ['aip_version_mismatch', '$.metadata.aip-version', edit('aip-version: "0.6a1"', '▸aip-version: 0.8'), 'format 0.8'],

  ['invalid_body_yaml', undefined, edit('Read it.', '▸Read it: all'), 'in quotes: "Read it: all"'],
  ['invalid_body_yaml', undefined, edit('    kind: router', '▸\tkind: router'), 'tabs'],
  ['invalid_body_yaml', undefined, edit('Read it.\n', '▸Read it.\n  '), 'indent it less'],
  ['invalid_body_yaml', undefined, edit('Read it.', '▸*carefully*'), 'alias'],
  ['invalid_body_yaml', undefined, edit('      tone:', '      ▸__proto__:'), '__proto__'],
  ['invalid_body_yaml', undefined, edit('Read it.', '▸"Read it.'), 'quote is never closed'],
  ['invalid_body_yaml', undefined, edit('Answer a message.', "▸'Answer a\n  message."), "End it with '"],
  ['invalid_body_yaml', undefined, edit('Upset., calm: Polite.', '▸"Upset., calm: Polite.'), 'quote is never closed'],
  ['invalid_body_yaml', undefined, edit('[A message arrives.]', '▸[A message arrives.'), '"[" is never closed'],
  ['invalid_body_yaml', undefined, edit('{tone: 0.7}', '▸{tone: 0.7'), '"{" is never closed'],
  ['invalid_frontmatter', undefined, edit('A skill for tests.', '▸"A skill'), 'quote is never closed'],
  ['invalid_body_yaml', undefined, edit('type: integer', 'type: ▸list[*]'), 'in quotes: "list[*]"'],
  ['invalid_body_yaml', undefined, edit('{type: string,', '{type: ▸list[*],'), 'in quotes: "list[*]"'],
  ['invalid_body_yaml', undefined, edit('steps:', '▸---\nsteps:'), 'second YAML document'],
  ['limit_exceeded', undefined, whole(' '.repeat(LIMITS.skillMdBytes + 1)), '4 MiB'],
  ['unsafe_path', undefined, { [`${'a/'.repeat(512)}a`]: HERE }, '1,024 characters'],
  [
    'limit_exceeded',
    'body:$.steps[3]',
    { ...edit('template:', '▸template:'), 'assets/reply.md': '{'.repeat(LIMITS.templateBytes + 1) },
    '1 MiB',
  ],
  ['schema_violation', 'body:$.steps[2].execution.script', edit('script: ', '▸script: ./'), 'Drop the "./"'],
  [
    'schema_violation',
    'body:$.steps[2].execution.script',
    edit('script: scripts/', '▸script: scripts\\'),
    'no backslash',
  ],
  ['schema_violation', 'body:$.steps[0].decision.next', edit('inputs_to: by-tone', '▸next: by-tone'), '"inputs_to"'],
  [
    'schema_violation',
    'body:$.steps[0].decision.questions.tone.choice.ask',
    edit('instructions:', '▸ask:'),
    '"instructions"',
  ],
  ['invalid_body_yaml', undefined, edit('    kind: router', '▸\u00a0\u00a0\u00a0\u00a0kind: router'), 'no-break space'],
  ['invalid_body_yaml', undefined, edit('kind: router', 'kind:▸\u00a0router'), 'no-break space'],
  ['invalid_frontmatter', undefined, edit('  aip-version', '▸\u00a0 aip-version'), 'no-break space'],
  ['missing_runtime_block', undefined, edit('# AIP runtime', '▸# AIP\u00a0runtime'), 'no-break space'],
  ['invalid_body', 'body:$', edit(BODY, '▸- a list\n'), 'mapping'],
  ['schema_violation', 'body:$.purpse', edit('purpose:', '▸purpse:'), 'Did you mean "purpose"?'],
  [
    'schema_violation',
    'body:$.trigger_when',
    edit('trigger_when: [A message arrives.]', '▸trigger_when: ""'),
    'must be a list',
  ],
  ['schema_violation', 'body:$.trigger_when[0]', edit('[A message arrives.]', '\n  - ▸Use when: asked'), 'in quotes'],
  ['schema_violation', 'body:$.steps[1].kind', edit('kind: router', '▸kind: ruoter'), 'Did you mean "router"?'],
  [
    'schema_violation',
    'body:$.steps[0].decision.threshold',
    edit('thresholds:', '▸threshold:'),
    'Did you mean "thresholds"?',
  ],
  ['schema_violation', 'body:$.steps[0].decision.thresholds.tone', edit('{tone: 0.7}', '{▸tone: 70}'), 'at most 1'],
  [
    'schema_violation',
    'body:$.steps[0].decision.questions.tone.choice.instructions',
    edit('tone:\n        type: choice\n        instructions: Which tone?', '▸tone:\n        type: choice'),
    '"instructions" is missing',
  ],
  [
    'schema_violation',
    'body:$.steps[1].router.branches',
    edit('branches:\n      angry: escalate\n', '▸branches:\n'),
    'at least 2 branches',
  ],
  ['schema_violation', 'body:$.steps[2].execution.outputs[0].type', edit('type: integer', '▸type: int'), '"integer"'],
  ['schema_violation', 'body:$.steps[2].execution.script', edit('script: scripts/', '▸script: '), 'under scripts/'],

  ['duplicate_step_name', 'body:$.steps[3].name', edit('name: reply', '▸name: escalate'), '"escalate"'],
  [
    'invalid_start_step',
    'body:$.steps[0].kind',
    edit(
      'steps:\n',
      'steps:\n  - {name: a, ▸kind: router, description: x, branch_on: tone, branches: {a: triage, b: end}}\n',
    ),
    '"router"',
  ],
  [
    'missing_end_step',
    'body:$.steps',
    whole(SKILL['SKILL.md'].replace('steps:\n', '▸steps:\n').replace(/ {2}- name: end\n.*\n.*\n/, '')),
    'Add one',
  ],
  ['multiple_end_steps', 'body:$.steps', addStep('{name: stop, kind: end, inputs: []}'), '"end", "stop"'],
  [
    'unknown_step_reference',
    'body:$.steps[0].inputs_to',
    edit('inputs_to: by-tone', '▸inputs_to: by-tune'),
    'Did you mean "by-tone"?',
  ],
  ['unknown_step_reference', 'body:$.steps[1].branches', edit('calm: reply', '▸calm: replay'), 'Did you mean "reply"?'],
  ['unreachable_step', 'body:$.steps[5]', addStep(spareTask('spare', 'end')), '"spare"'],
  [
    'no_path_to_end',
    'body:$.steps[2]',
    whole(edit('end # after a ticket', 'escalate')['SKILL.md'].replace('name: escalate', '▸name: escalate')),
    '"escalate"',
  ],
  [
    'unknown_branch_value',
    'body:$.steps[1].branches.clam',
    edit('calm: reply', '▸clam: reply'),
    'Did you mean "calm"?',
  ],
  [
    'duplicate_branch_value',
    'body:$.steps[1].branches.yes',
    whole(
      skillOf([decision('ask', {}, { ok: NOUL }, 'by'), router('by', 'ok', { true: 'end', yes: 'end' }), end()])[
        'SKILL.md'
      ].replace('yes: end', '▸yes: end'),
    ),
    'two branches for true',
  ],

  [
    'missing_outputs',
    'body:$.steps[3]',
    whole(edit('    outputs: [{name: text, type: string}]\n', '')['SKILL.md'].replace('name: reply', '▸name: reply')),
    '"outputs"',
  ],
  [
    'duplicate_output_name',
    'body:$.steps[2].outputs[1].name',
    edit('integer}', 'integer}, {▸name: ticket, type: string}'),
    '"ticket" twice',
  ],
  [
    'duplicate_input_name',
    'body:$.steps[0].inputs[1].name',
    edit('message, type: string}', 'message, type: string}, {▸name: message, type: float}'),
    '"message" twice',
  ],
  ['duplicate_producer', 'body:$.steps[3]', edit('{name: text', '▸{name: ticket'), 'step "escalate"'],
  ['duplicate_producer', 'body:$.steps[3]', edit('{name: text', '▸{name: message'), 'the start input'],
  [
    'type_mismatch',
    'body:$.steps[4].inputs[0].type',
    edit('inputs: []', 'inputs: [{name: tone, ▸type: integer}]'),
    'as string',
  ],
  [
    'unproduced_input',
    'body:$.steps[4]',
    edit('inputs: []', 'inputs: [▸{name: ticket, type: integer}]'),
    'without passing step "escalate"',
  ],
  [
    'unproduced_input',
    'body:$.steps[2]',
    edit('{name: tone, type: string}', '▸{name: ticket, type: integer}'),
    'without passing step "escalate"',
  ],
  [
    'unproduced_input',
    'body:$.steps[3]',
    edit('{type: string, name: message}', '▸{type: string, name: mesage}'),
    'Did you mean "message"?',
  ],
  [
    'unproduced_input',
    'body:$.steps[1]',
    whole(edit('      tone:', '      tones:')['SKILL.md'].replace('branch_on: tone', '▸branch_on: tone')),
    'Did you mean "tones"?',
  ],

  [
    'missing_requires',
    'body:$.requires',
    whole(edit('requires: {interpreter: {name: node}}\n', '')['SKILL.md'].replace('name: escalate', '▸name: escalate')),
    'requires:',
  ],
  ['undeclared_launcher', 'body:$.steps[2].command[0]', edit('[node,', '[▸deno,'), '"deno"'],
  [
    'undeclared_launcher',
    'body:$.steps[2]',
    whole(edit('    command: [node, file.mjs]\n', '')['SKILL.md'].replace('name: escalate', '▸name: escalate')),
    '[node, file.mjs]',
  ],
  [
    'unknown_threshold_question',
    'body:$.steps[0].thresholds.tune',
    edit('{tone: 0.7}', '{▸tune: 0.7}'),
    'Did you mean "tone"?',
  ],
  ['missing_resource', 'body:$.steps[3]', edit('[assets/policy', '[▸assets/polcy'), 'Did you mean "assets/policy.md"?'],
  [
    'unknown_asset_stem',
    'body:$.steps[3].template',
    edit('{assets[policy]}', '▸{assets[polcy]} {assets[polcy]}', 'assets/reply.md'),
    'Did you mean "policy"?',
  ],
];

const WARNINGS = [
  ['text_cut_by_comment', undefined, edit('A skill for tests.', 'Posts to ▸#billing'), '"#billing"'],
  ['text_cut_by_comment', undefined, edit('Which tone?', 'Is the order ▸# given?'), 'in quotes'],
  ['command_misses_script', 'body:$.steps[2].command[1]', edit('[node, ', '[node, ▸scripts/'), 'Write "file.mjs"'],
  [
    'command_misses_script',
    'body:$.steps[2].command[2]',
    edit('file.mjs]', 'file.mjs, ▸./assets/policy.md]'),
    'Write "../assets/policy.md"',
  ],
  ['command_misses_script', 'body:$.steps[2].command[0]', edit('[node, file.mjs]', '[▸node]'), '[node, file.mjs]'],
  ['runtime_block_outdated', undefined, edit('  aip-version: "0.6a1"', '▸  aip-version: "0.6a0"'), 'still runs'],
  ['duplicate_key', undefined, edit('description: Read it.', 'description: x\n    ▸description: y'), '"description"'],
  [
    'duplicate_asset_stem',
    'body:$.steps[3].assets[0]',
    { ...edit('[assets/policy.md', '[▸assets/policy.md, assets/policy.txt'), 'assets/policy.txt': '' },
    'never sees',
  ],
  [
    'undeclared_placeholder',
    'body:$.steps[3].template',
    edit('{message}', '▸{tone}', 'assets/reply.md'),
    'stay as written',
  ],
];

test('the skill that the tables spoil is valid', () => {
  expect(run({}).issues).toEqual([]);
});

test.each([
  ['Read it.', 'Read it. # for now'],
  ['Read it.', '"Read #12" # quoted'],
  ['Read it.', 'Read C#\n    # on its own line'],
  ['Read it.', '"Read\n      it."'],
  ['[node, file.mjs]', '[node, ./file.mjs, ../assets/policy.md]'],
])('%j may be written as %j', (from, to) => expect(run(edit(from, to)).issues).toEqual([]));

describe.each([
  ['an error', MISTAKES, undefined],
  ['a warning', WARNINGS, 'warning'],
])('one mistake gives %s, and nothing else', (_, table, severity) => {
  test.each(table.map(([kind, location, changes, says, rest]) => ({ kind, location, changes, says, rest })))(
    '$kind: $says',
    ({ kind, location, changes, says, rest }) => {
      const { issues, procedure, place } = run(changes, rest);
      const message = expect.stringContaining(says);
      expect(issues).toEqual([{ path: expect.any(String), kind, location, severity, message, ...place }]);
      expect(procedure !== undefined).toBe(severity === 'warning');
    },
  );
});

test('the tables hold every kind but those of a folder that cannot be read', () => {
  const covered = new Set([...MISTAKES, ...WARNINGS].map(([kind]) => kind));
  expect(ISSUE_KINDS.filter((kind) => !covered.has(kind))).toEqual(['file_not_found', 'not_a_directory']);
});
