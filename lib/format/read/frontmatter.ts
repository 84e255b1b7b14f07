import type { Finding, IssueKind } from '../issues.ts';
import { LONGEST_SKILL_NAME, NAME_PATTERN, NAME_RULE } from '../names.ts';
import { readShare, SPOT_CHECK_KEY } from '../spot-check.ts';
import { isObject, type Json, type JsonObject } from '../values.ts';
import { FORMAT_VERSION } from '../version.ts';
import { quote } from '../wording.ts';

export interface Frontmatter extends JsonObject {
  name: string;
  description: string;
  metadata: Record<string, string> & { 'aip-version': string };
}

interface Rule {
  key: string;
  kind: IssueKind;
  required?: true;
  demand: string;
  accepts(value: Json): boolean;
}

const isText = (value: Json): value is string => typeof value === 'string';
const textUpTo = (length: number) => (value: Json) =>
  isText(value) && value.trim() !== '' && [...value].length <= length;

const RULES: readonly Rule[] = [
  {
    key: 'name',
    kind: 'invalid_name',
    required: true,
    demand: `at most ${LONGEST_SKILL_NAME} characters: ${NAME_RULE}`,
    accepts: (value) => isText(value) && value.length <= LONGEST_SKILL_NAME && NAME_PATTERN.test(value),
  },
  {
    key: 'description',
    kind: 'invalid_description',
    required: true,
    demand: 'text of 1 to 1,024 characters',
    accepts: textUpTo(1024),
  },
  {
    key: 'compatibility',
    kind: 'invalid_compatibility',
    demand: 'text of 1 to 500 characters',
    accepts: textUpTo(500),
  },
  { key: 'license', kind: 'invalid_license', demand: 'text', accepts: isText },
  {
    key: 'allowed-tools',
    kind: 'invalid_allowed_tools',
    demand: 'tool names, as one text or a list',
    accepts: (value) => [value].flat().every(isText),
  },
];

export function declaredVersion({ metadata }: JsonObject): string | undefined {
  const version = isObject(metadata) ? metadata['aip-version'] : undefined;
  return typeof version === 'string' ? version : undefined;
}

export function checkFrontmatter(frontmatter: JsonObject, folderName: string | undefined): Finding[] {
  const findings = RULES.flatMap(({ key, kind, required, demand, accepts }): Finding[] => {
    const value = frontmatter[key] ?? undefined;
    if (value !== undefined) return accepts(value) ? [] : [{ kind, at: [key], message: `"${key}" must be ${demand}.` }];
    return required
      ? [{ kind: 'missing_required_frontmatter', at: [key], message: `The frontmatter needs a "${key}".` }]
      : [];
  });
  const { name } = frontmatter;
  if (folderName !== undefined && name !== folderName && !findings.some(({ at }) => at[0] === 'name')) {
    const message = `The skill is named ${quote(String(name))} and its folder ${quote(folderName)}. Give both one name.`;
    findings.push({ kind: 'name_mismatch', at: ['name'], message });
  }
  return [...findings, ...checkMetadata(frontmatter.metadata ?? {})];
}

function checkMetadata(metadata: Json): Finding[] {
  if (!isObject(metadata)) {
    return [{ kind: 'invalid_metadata', at: ['metadata'], message: '"metadata" must map keys to text.' }];
  }
  const { 'aip-version': version, ...others } = metadata;
  const findings = Object.entries(version ? metadata : others)
    .filter(([, value]) => !isText(value))
    .map(
      ([key]): Finding => ({
        kind: 'invalid_metadata',
        at: ['metadata', key],
        message: `The metadata ${quote(key)} must be text.`,
      }),
    );
  const rate = metadata[SPOT_CHECK_KEY];
  if (typeof rate === 'string' && readShare(rate) === undefined) {
    const message = `"${SPOT_CHECK_KEY}" must be a share from 0 to 1, such as "0.05" or "5%", and is ${quote(rate)}.`;
    findings.push({ kind: 'invalid_metadata', at: ['metadata', SPOT_CHECK_KEY], message });
  }
  if (!version) {
    const message = `The frontmatter must name its format. Under "metadata:", add aip-version: "${FORMAT_VERSION}".`;
    findings.push({ kind: 'missing_aip_version', at: ['metadata', 'aip-version'], message });
  }
  return findings;
}
