import { expect, test } from 'vitest';
import { spotCheckIn, withSpotCheck } from './skill-text.ts';

const skill = (metadata) => `---\nname: demo # kept\n${metadata}\n---\n\naip-spot-check: in the body\n`;

test.each([
  ['metadata:\n    aip-version: 0.6a1', 'metadata:\n    aip-spot-check: "5%"\n    aip-version: 0.6a1'],
  ['metadata: {aip-version: 0.6a1}', 'metadata: {aip-spot-check: "5%", aip-version: 0.6a1}'],
  ["metadata:\n  a: b\n  'aip-spot-check': 0.1 # why", 'metadata:\n  a: b\n  \'aip-spot-check\': "5%" # why'],
  ['metadata:\n  aip-spot-check: >-\n    10%\n  a: b', 'metadata:\n  aip-spot-check: "5%"\n  a: b'],
])('a spot-check rate is set in %j, and nothing else moves', (before, after) => {
  expect(withSpotCheck(skill(before), '5%')).toBe(skill(after));
  expect(spotCheckIn(skill(after))).toBe(0.05);
});

test('a draft whose frontmatter is broken is refused, with the line to write', () => {
  expect(() => withSpotCheck('name: demo', '5%')).toThrow('aip-spot-check: "5%"');
});
