import { APICallError } from '@ai-sdk/provider';
import type { Endpoint } from './endpoint.ts';

/** Why one attempt at a model call failed. `message` follows the model's name. */
export interface Failure {
  message: string;
  status?: number;
  headers?: Record<string, string>;
  retryable: boolean;
}

const CONNECTION_CLOSED = ['ECONNRESET', 'UND_ERR_SOCKET'];

/** Both `fetch` and the AI SDK wrap the network's error in one of their own. */
function networkCode(error: unknown): string | undefined {
  if (!(error instanceof Error)) return undefined;
  return 'code' in error && typeof error.code === 'string' ? error.code : networkCode(error.cause);
}

function describeRefusal({ message, responseBody, responseHeaders: headers }: APICallError, status: number): Failure {
  // The SDK falls back on the status text when an error is not in the shape that it expects. For a failure that
  // OpenAI's Responses API reports with a 200, it gives a parsed body, against its own types.
  const addsDetail = typeof responseBody === 'string' && responseBody !== '' && !responseBody.includes(message);
  const retryAfter = headers?.['retry-after'] ?? '';
  const wait = /^\d+$/.test(retryAfter) ? `, asking for a wait of ${retryAfter} s` : '';
  return {
    message: `answered ${status}${wait}: ${addsDetail ? `${message}: ${responseBody}` : message}`,
    status,
    headers,
    retryable: status === 408 || status === 429 || status >= 500,
  };
}

export function describeFailure(error: unknown, { baseUrl }: Endpoint): Failure {
  const callError = APICallError.isInstance(error) ? error : undefined;
  if (callError?.statusCode && callError.statusCode >= 300) return describeRefusal(callError, callError.statusCode);
  const code = networkCode(error);
  if (code) {
    const what = CONNECTION_CLOSED.includes(code) ? 'closed the connection' : 'could not be reached';
    return { message: `${what} at ${baseUrl} (${code})`, retryable: true };
  }
  const what = callError?.statusCode ? 'sent a reply that cannot be read' : 'failed';
  return { message: `${what}: ${(error as Error).message}`, retryable: false };
}
