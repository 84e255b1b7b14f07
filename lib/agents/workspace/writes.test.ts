import { expect, test } from 'vitest';
import { appendWhole, moveWhole, writeWhole } from './writes.ts';

test.runIf(process.platform === 'linux')('a folder that cannot be made is named, and not tried for ever', async () => {
  const [file, refusal] = ['/proc/none/a.txt', '/proc/none cannot be written'];
  await expect(writeWhole(file, '')).rejects.toThrow(refusal);
  await expect(moveWhole('none', file)).rejects.toThrow(refusal);
  expect(() => appendWhole(file, '')).toThrow(refusal);
});
