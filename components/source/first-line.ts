import { SKILL_MD } from '@/lib/format/issues.ts';

/** SKILL.md opens at its procedure, past the runtime block that every skill has. */
export const firstLine = (file: string, text: string): number =>
  file === SKILL_MD
    ? Math.max(
        1,
        text.split('\n').findIndex((line) => /^```ya?ml/.test(line)),
      )
    : 1;
