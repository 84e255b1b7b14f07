import { cmp, parse, type SemVer } from 'semver';
import * as z from 'zod';
import { quote } from '../../format/wording.ts';
import { fail } from '../errors.ts';
import { text } from '../values.ts';
import { type ApiModule, define } from './define.ts';

/** The library also takes a leading `v`, which is no part of a semantic version. */
const read = (version: string): SemVer | null => (/^\d/.test(version) ? parse(version) : null);
const versionOf = (version: string): SemVer =>
  read(version) ?? fail(`${quote(version)} is not a version such as 1.2.3`);

export const semver: ApiModule = {
  compare: define(
    { left: text, operator: z.enum(['<', '<=', '=', '==', '>=', '>', '!=', '~=']), right: text },
    ({ left, operator, right }) => cmp(versionOf(left), operator === '~=' ? '!=' : operator, versionOf(right)),
  ),
  parse: define({ version: text }, ({ version }) => {
    const { major, minor, patch, prerelease, build } = versionOf(version);
    return { major, minor, patch, prerelease: prerelease.join('.') || undefined, build: build.join('.') || undefined };
  }),
  valid: define({ version: text }, ({ version }) => read(version) !== null),
  is_prerelease: define({ version: text }, ({ version }) => versionOf(version).prerelease.length > 0),
};
