import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { failureSchema } from '../../lib/engine/log/events.ts';
import { ISSUE_KINDS } from '../../lib/format/issues.ts';
import { packagePath } from '../../lib/host/package.ts';
import { STATUS_OF } from '../../lib/protocol/errors.ts';

const read = (...parts) => readFileSync(packagePath(...parts), 'utf8');

const RAISED = /(?:new (?:AipError|ServerError|NotFound|InvalidInput|InvalidSkill)|super)\(\s*'([a-z_]+)'/g;
const clientKinds = readdirSync(packagePath('lib'), { recursive: true })
  .filter((file) => /^(client|cli|mcp)\b.*(?<!\.test)\.ts$/.test(file))
  .flatMap((file) => [...read('lib', file).matchAll(RAISED)].map(([, kind]) => kind))
  .filter((kind) => !(kind in STATUS_OF));

test.each([
  ['api.md', Object.keys(STATUS_OF)],
  ['format.md', ISSUE_KINDS],
  ['cli.md', failureSchema.shape.error.options],
  ['cli.md', clientKinds],
])('docs/%s lists every kind of error that it covers', (page, kinds) => {
  expect(kinds.length).toBeGreaterThan(5);
  expect(kinds.filter((kind) => !read('docs', page).includes(`\`${kind}\``))).toEqual([]);
});
