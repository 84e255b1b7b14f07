import { sha256 as digest } from '@noble/hashes/sha2.js';
import type { SkillFile } from '@/lib/format/files.ts';
import { type Issue, SKILL_MD } from '@/lib/format/issues.ts';
import { findBody, findFrontmatter } from '@/lib/format/read/sections.ts';
import type { Position } from '@/lib/format/read/text.ts';
import { parseSection } from '@/lib/format/read/yaml-section.ts';
import { buildManifest, hashManifest, type Sha256 } from '@/lib/format/revision.ts';
import { validateSkill } from '@/lib/format/validate.ts';
import type { ProcedureInfo, PublishRequest } from '@/lib/protocol/catalog/catalog.ts';
import { describeProcedure } from '@/lib/protocol/catalog/describe.ts';
import { shownText } from '../api/catalog.ts';
import type { Edits } from './draft.ts';

export type Files = ReadonlyMap<string, SkillFile>;

/** The catalog keeps no empty folder, and the revision that is being edited had this one. */
const DIRECTORIES = ['source'];
const BOM = '\uFEFF';
const encoder = new TextEncoder();
const hashes = new WeakMap<Uint8Array, string>();

/** The browser's own is asynchronous, and missing on plain HTTP. A file that is not edited is hashed once. */
const sha256: Sha256 = (data) => {
  if (typeof data === 'string') return digest(encoder.encode(data)).toHex();
  const hash = hashes.get(data) ?? digest(data).toHex();
  hashes.set(data, hash);
  return hash;
};

/** Null for a file that is not text, or not there. */
export function textAt(files: Files, path: string): string | null {
  const file = files.get(path);
  return file ? shownText(file.bytes) : null;
}

/** An edited file keeps its byte order mark, line ends and mode. A new one that opens with `#!` gets its run bit. */
function encodeFile(path: string, text: string, old?: SkillFile): SkillFile {
  const was = new TextDecoder('utf-8', { ignoreBOM: true }).decode(old?.bytes);
  const saved = (was.startsWith(BOM) ? BOM : '') + (was.includes('\r\n') ? text.replaceAll('\n', '\r\n') : text);
  return { path, bytes: encoder.encode(saved), mode: old?.mode ?? (text.startsWith('#!') ? 0o755 : 0o644) };
}

export function filesAfter(base: Files, edits: Edits): Files {
  const files = new Map(base);
  for (const [path, text] of edits) {
    if (text === null) files.delete(path);
    else files.set(path, encodeFile(path, text, base.get(path)));
  }
  return files;
}

/** A file that is put back as it was is no longer an edit. */
export function withEdit(base: Files, edits: Edits, path: string, text: string | null | undefined): Edits {
  const next = new Map(edits);
  const isAsItWas = text === null ? !base.has(path) : textAt(base, path) === text;
  if (text === undefined || isAsItWas) next.delete(path);
  else next.set(path, text);
  return next;
}

export interface Checked {
  files: Files;
  issues: Issue[];
  /** Present when no issue is an error. */
  info?: ProcedureInfo;
}

/** The server's own validator and revision hash, run in the browser. */
export function check(files: Files): Checked {
  const list = [...files.values()];
  const { issues, procedure } = validateSkill({ files: list, directories: DIRECTORIES }, sha256);
  if (!procedure) return { files, issues };
  const manifest = buildManifest(list, sha256);
  return { files, issues, info: describeProcedure(procedure, hashManifest(manifest, sha256), manifest) };
}

export const toPublishRequest = (files: Files): PublishRequest => ({
  files: [...files.values()].map(({ path, mode, bytes }) => ({ path, mode, bytes_b64: bytes.toBase64() })),
  directories: DIRECTORIES,
});

/** Where SKILL.md declares a step, if the draft is valid and has it. */
export function placeOfStep({ files, info }: Checked, step: string): Position | undefined {
  const order = info?.step_details.find(({ name }) => name === step)?.order;
  if (order === undefined) return undefined;
  const lines = (textAt(files, SKILL_MD) ?? '').split('\n');
  const head = findFrontmatter(lines);
  const body = 'kind' in head ? head : findBody(lines, head.bodyStart, sha256);
  const yaml = 'kind' in body ? body : parseSection(body.yaml, '$', 'invalid_body_yaml');
  return 'kind' in yaml ? undefined : yaml.place({ kind: 'invalid_body', message: '', at: ['steps', order] });
}
