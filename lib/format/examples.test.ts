import { describe, expect, test } from 'vitest';
import { readText } from './read/text.ts';
import { RUNTIME_BLOCK } from './runtime-block.ts';
import { readExample, sha256, valid } from './testing/skills.ts';
import { validateSkill } from './validate.ts';

describe.each(['billing-support', 'incident-response', 'expense-approval'])('%s', (name) => {
  const folder = readExample(name);
  const validation = validateSkill(folder, sha256);

  test('is valid, with no warning', () => {
    expect(validation.issues).toEqual([]);
  });

  test('opens with our runtime block', () => {
    expect(readText(folder.files.find(({ path }) => path === 'SKILL.md').bytes)).toContain(`---\n\n${RUNTIME_BLOCK}\n`);
  });

  test('says when not to use it, and what to avoid', () => {
    const { do_not_use_when, anti_patterns } = valid(validation).definition;
    expect(do_not_use_when).not.toEqual([]);
    expect(anti_patterns).not.toEqual([]);
  });
});
