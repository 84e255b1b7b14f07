import { expect, test } from 'vitest';
import { parseAgentFile } from './agent-file.ts';

const parse = (text) => parseAgentFile(text.replaceAll('~', '`'));

test('every name of a prompt part is known, in any case', () => {
  const { parts } = parse(
    '#SYSTEM\n# User\n# inst \n# Instruction\n# Assistant\n# Model\n# Mind Trick\n# jedi trick\nlast',
  );
  expect(parts.map(({ role }) => role)).toEqual(['system', ...Array(3).fill('user'), ...Array(4).fill('assistant')]);
  expect(parts.at(-1)).toMatchObject({ line: 8, template: 'last\n' });
});

test('a prompt keeps its fences, subheadings and unknown headings', () => {
  const template = '\n## Data\n# Notes\n~~~~md\n~~~\n# Output\n~~~~\n';
  expect(parse(`# User ~Cache = True~\n${template}`)).toEqual({
    code: {},
    parts: [{ role: 'user', line: 1, options: 'cache = true', template: template.replaceAll('~', '`') }],
  });
});

test('a stage takes its first fence of code, at its own lines, and a repeated heading adds to it', () => {
  const { code } = parse(
    [
      '# Data',
      '~~~sh',
      '# Output',
      '~~~',
      '~~~lua',
      'one',
      '~~~',
      '~~~lua',
      'no',
      '~~~',
      '# Data',
      '~~~lua',
      'two',
      '~~~',
    ].join('\n'),
  );
  expect(code).toEqual({ Data: `${'\n'.repeat(5)}one${'\n'.repeat(7)}two` });
});

test('an unknown heading ends a stage of code', () => {
  expect(parse('# Data\n# Notes\n~~~lua\nno\n~~~\n').code).toEqual({});
});

test('a fence that hides a later stage is refused at its line', () => {
  expect(() => parse('# Data\n~~~lua\nreturn 1\n\n# Output\n~~~lua\nreturn 2\n~~~\n')).toThrow(
    expect.objectContaining({ message: expect.stringContaining('hides "# Output"'), line: 2 }),
  );
});

test.for(['```\nx\n```', '  ```lua\n  x\n  ```', '~~~Lua\nx\n~~~'])(
  'a stage with only %j is refused, not skipped',
  (fence) => {
    expect(() => parseAgentFile(`# Data\n\n${fence}\n# User\nhi`)).toThrow(
      expect.objectContaining({ message: expect.stringContaining('"# Data" has no code'), line: 3 }),
    );
    expect(parseAgentFile(`# Data\n${fence}\n\`\`\`lua\ny\n\`\`\``).code.Data.trim()).toBe('y');
  },
);
