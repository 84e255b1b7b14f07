import type { LanguageModelV4FilePart, LanguageModelV4Message, LanguageModelV4TextPart } from '@ai-sdk/provider';
import type { Attachment, ChatMessage } from './chat-types.ts';
import type { Protocol } from './providers.ts';

const TEXT_TYPE = /^text\/|^application\/(.+\+)?(json|xml|yaml|toml|javascript)$/;

function partOf({ name, mediaType, bytes }: Attachment): LanguageModelV4TextPart | LanguageModelV4FilePart {
  if (TEXT_TYPE.test(mediaType)) return { type: 'text', text: new TextDecoder().decode(bytes) };
  return { type: 'file', filename: name, mediaType, data: { type: 'data', data: bytes } };
}

function messageOf({ role, text, attachments = [], cache }: ChatMessage): LanguageModelV4Message {
  const providerOptions = cache ? { anthropic: { cacheControl: { type: 'ephemeral' } } } : undefined;
  if (role === 'system') return { role, content: text, providerOptions };
  const words: LanguageModelV4TextPart[] = text || attachments.length === 0 ? [{ type: 'text', text }] : [];
  if (role === 'assistant') return { role, content: words, providerOptions };
  return { role, content: [...words, ...attachments.map(partOf)], providerOptions };
}

/** Anthropic and Gemini take system text only ahead of the conversation. */
export function promptOf(messages: readonly ChatMessage[], protocol: Protocol): LanguageModelV4Message[] {
  const systemFirst = protocol === 'anthropic' || protocol === 'gemini';
  const place = ({ role }: ChatMessage): number => (systemFirst && role === 'system' ? 0 : 1);
  return messages.toSorted((a, b) => place(a) - place(b)).map(messageOf);
}
