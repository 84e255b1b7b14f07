import type { ChatMessage, ChatModel, Usage } from '../../models/chat-types.ts';
import { fail } from '../errors.ts';
import type { Options } from '../options.ts';
import { isTable, type Table } from '../values.ts';
import type { Session } from './session.ts';

/** The `ai_response` of Output. */
export interface AiResponse {
  content?: string;
  reasoning_content?: string;
  model_name: string;
  adapter_kind: ChatModel['provider']['title'];
  duration_sec: number;
  info: string;
  usage: { prompt_tokens?: number; completion_tokens?: number } & Table;
}

function usageOf({ raw, ...usage }: Usage): AiResponse['usage'] {
  const given = (name: string): Table | undefined => (isTable(raw?.[name]) ? raw[name] : undefined);
  return {
    prompt_tokens: usage.inputTokens,
    completion_tokens: usage.outputTokens,
    prompt_tokens_details: {
      ...given('prompt_tokens_details'),
      cached_tokens: usage.cachedTokens,
      cache_creation_tokens: usage.cacheCreationTokens,
    },
    completion_tokens_details: { ...given('completion_tokens_details'), reasoning_tokens: usage.reasoningTokens },
  };
}

export async function ask(
  session: Session,
  options: Options,
  messages: ChatMessage[],
  signal: AbortSignal,
): Promise<AiResponse> {
  const model = await session.model(options);
  const began = performance.now();
  const reply = await model.generate({
    messages,
    temperature: options.temperature ?? undefined,
    topP: options.top_p ?? undefined,
    cacheKey: session.settings.workspace.sessionId,
    signal,
  });
  // Output would save the part as if it were the whole.
  if (reply.finishReason === 'length' || reply.finishReason === 'content-filter')
    fail(
      `The reply of ${model.name} was cut short by its ${reply.finishReason === 'length' ? 'token limit' : 'content filter'}.`,
    );
  for (const warning of reply.warnings) session.warnOnce(`${model.name}: ${warning}`);

  const duration_sec = Math.round(performance.now() - began) / 1000;
  const { inputTokens = 0, outputTokens = 0 } = reply.usage;
  return {
    content: reply.text || undefined,
    reasoning_content: reply.reasoning,
    model_name: model.id,
    adapter_kind: model.provider.title,
    duration_sec,
    info: `${model.id} (${model.provider.title}) | ${duration_sec} s | ${inputTokens} tokens in, ${outputTokens} out`,
    usage: usageOf(reply.usage),
  };
}
