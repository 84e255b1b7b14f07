import { isUtf8 } from 'node:buffer';
import path from 'node:path';
import * as z from 'zod';
import type { ChatMessage } from '../../models/chat-types.ts';
import { LineError, messageOf } from '../errors.ts';
import type { PromptPart } from '../syntax/agent-file.ts';
import { parseToml } from '../syntax/toml.ts';
import { checked, flag, type Table } from '../values.ts';
import { readBytes } from '../workspace/file-info.ts';
import type { Workspace } from '../workspace/workspace.ts';
import type { Attachment } from './flow.ts';

/** From `input`, `data` and `before_all` to the messages. Parts that render blank are dropped. */
export type Prompt = (values: Table) => ChatMessage[];

const partOptions = z.object({ cache: flag });

function isCached(rendered: string, line: number): boolean {
  try {
    return checked(partOptions, parseToml(`options = { ${rendered} }`).options, '').cache ?? false;
  } catch {
    throw new LineError(`the heading's options came out as \`${rendered}\`, not as \`cache = true\` or false`, line);
  }
}

export async function compilePrompt(parts: readonly PromptPart[]): Promise<Prompt> {
  if (parts.length === 0) return () => [];
  const { compileTemplate } = await import('../syntax/template.ts');
  const compiled = parts.map(({ role, line, template, options }) => ({
    role,
    line,
    body: compileTemplate(template, line),
    options: options ? compileTemplate(options, line - 1) : undefined,
  }));
  return (values) =>
    compiled.flatMap(({ role, line, body, options }) => {
      const text = body(values);
      return text.trim() ? [{ role, text, cache: options && isCached(options(values), line) }] : [];
    });
}

/** A file that cannot be read is told to the model, and does not fail the input. */
export async function attachmentMessage(attachment: Attachment, workspace: Workspace): Promise<ChatMessage> {
  const { file_source: source, title } = attachment;
  const name = attachment.file_name ?? path.basename(source);
  // The path tells apart files of one name, and lets a reply say which it means.
  const heading = `Attached file: ${name}${name === source ? '' : `, from ${source}`}${title ? ` (${title})` : ''}\n`;
  try {
    const bytes = await readBytes(workspace.resolve(source));
    const known = (await import('mime')).default.getType(source);
    // By its extension alone, TypeScript would be a video.
    const isText = known !== 'application/pdf' && isUtf8(bytes) && !bytes.includes(0);
    const mediaType = isText ? 'text/plain' : (known ?? 'application/octet-stream');
    return { role: 'user', text: heading, attachments: [{ name, mediaType, bytes }] };
  } catch (error) {
    return { role: 'user', text: `Error: the file ${name} could not be attached: ${messageOf(error)}\n` };
  }
}
