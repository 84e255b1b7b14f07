import path from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { fuzz, textOf } from '../format/testing/fuzz.ts';
import { quote } from '../format/wording.ts';
import { maskerFor } from './mask.ts';
import { ownerTokenFile } from './owner-token.ts';

const AROUND = textOf(...'"\\…*$&% \né😀', 'x'.repeat(37));

test('no form of a secret gets through, wherever it stands and however a message cuts it', async () => {
  const secrets = AROUND.map((rest) => `hush${rest}hush`);
  await fuzz(fc.tuple(secrets, AROUND, AROUND), ([secret, before, after]) => {
    const { mask } = maskerFor({ PAY_KEY: secret }, []);
    const text = before + secret + after;
    for (const form of [text, JSON.stringify(text), encodeURIComponent(text), quote(text)])
      expect(mask(form)).not.toContain('hush');
    expect(mask(before + after)).toBe(before + after);
  });
});

test("no host's name takes its token's file out of the folder for them", async () => {
  await fuzz(textOf(...'./\\:[]%\0é', '..', 'localhost'), (host) => {
    expect(path.dirname(ownerTokenFile(host, 80, { AIP_CONFIG: '/c/config.json' }))).toBe('/c/owner-tokens');
  });
});
