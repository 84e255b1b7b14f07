import type { LanguageModelV4FilePart, LanguageModelV4Message, LanguageModelV4TextPart } from '@ai-sdk/provider';
import type { Attachment, ChatMessage } from './chat-types.ts';
import { ModelError } from './model-error.ts';
import type { Protocol, Provider } from './providers.ts';

type Part = LanguageModelV4TextPart | LanguageModelV4FilePart;

const TEXT_TYPE = /^text\/|^application\/(.+\+)?(json|xml|yaml|toml|javascript)$/;
/** Given any other file, Ollama's package drops it and Cohere's decodes it as text. The other packages refuse it. */
const IMAGES_ONLY: readonly Protocol[] = ['ollama', 'cohere'];

function toParts({ name, mediaType, bytes }: Attachment, { protocol, title }: Provider): Part[] {
  if (TEXT_TYPE.test(mediaType)) return [{ type: 'text', text: new TextDecoder().decode(bytes) }];
  if (IMAGES_ONLY.includes(protocol) && !mediaType.startsWith('image/'))
    throw new ModelError(`${title} takes text and images, not ${name}.`);
  // Ollama's package sends the data as it is given, so it must be base64 already. It also needs text beside an image.
  const data = Buffer.from(bytes).toString('base64');
  const file: Part = { type: 'file', filename: name, mediaType, data: { type: 'data', data } };
  return protocol === 'ollama' ? [{ type: 'text', text: `\n${name}` }, file] : [file];
}

function toMessage({ role, text, attachments = [], cache }: ChatMessage, provider: Provider): LanguageModelV4Message {
  const providerOptions = cache ? { anthropic: { cacheControl: { type: 'ephemeral' } } } : undefined;
  if (role === 'system') return { role, content: text, providerOptions };
  const words: LanguageModelV4TextPart[] = text || attachments.length === 0 ? [{ type: 'text', text }] : [];
  if (role === 'assistant') return { role, content: words, providerOptions };
  return { role, content: [...words, ...attachments.flatMap((file) => toParts(file, provider))], providerOptions };
}

/** Anthropic and Gemini take system text only ahead of the conversation. */
export function toPrompt(messages: readonly ChatMessage[], provider: Provider): LanguageModelV4Message[] {
  const systemFirst = provider.protocol === 'anthropic' || provider.protocol === 'gemini';
  const place = ({ role }: ChatMessage): number => (systemFirst && role === 'system' ? 0 : 1);
  return messages.toSorted((a, b) => place(a) - place(b)).map((message) => toMessage(message, provider));
}
