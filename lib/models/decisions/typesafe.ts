import { APIError, type SystemOneRequest, TypeSafeClient } from '@typesafe-ai/sdk';
import * as z from 'zod';
import type { Question } from '../../format/schema.ts';
import { answersTo } from '../../format/steps/decision.ts';
import { type Json, own } from '../../format/values.ts';
import { dottedPath, quote } from '../../format/wording.ts';
import { maskerFor } from '../../host/mask.ts';
import type { Env } from '../../host/paths.ts';
import { modelFetch } from '../fetch.ts';
import { ModelError } from '../model-error.ts';
import { readTimeout } from '../timeout.ts';
import { type DecisionModel, type ModelAnswer, toFourPlaces } from './decision-model.ts';

const probability = z.number().min(0).max(1);
const odds = { confidence: probability, probabilities: z.record(z.string(), probability) };
const answerSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('noul'), noul: probability }),
  z.object({ type: z.literal('choice'), choice: z.string(), ...odds }),
  z.object({ type: z.literal('score'), ...odds }),
]);
/** The SDK types its replies, and does not check them. */
const resultSchema = z.object({
  model: z.string().min(1).max(200),
  usage: z.object({ input_tokens: z.int().min(0), output_tokens: z.int().min(0) }).nullish(),
  answers: z.record(z.string(), answerSchema),
});

interface Verdict {
  value: Json;
  confidence: number;
  probabilities?: Record<string, number>;
}

function readVerdict(name: string, question: Question, answer: z.output<typeof answerSchema> | undefined): Verdict {
  if (answer?.type !== question.type) throw new Error(`its reply has no ${question.type} answer to ${quote(name)}`);
  if (answer.type === 'noul')
    return { value: answer.noul >= 0.5, confidence: toFourPlaces(Math.max(answer.noul, 1 - answer.noul)) };

  const { confidence, probabilities } = answer;
  const labels = answersTo(question).map(String);
  const given = [...Object.keys(probabilities), ...(answer.type === 'choice' ? [answer.choice] : [])];
  if (given.length === 0 || !given.every((label) => labels.includes(label)))
    throw new Error(`its answer to ${quote(name)} does not keep to that question's labels`);
  if (answer.type === 'choice') return { value: answer.choice, confidence, probabilities };
  // `score` is a mean, which may lie on a level that the model thinks unlikely.
  const byLevel = labels.map((level) => probabilities[level] ?? 0);
  return { value: byLevel.indexOf(Math.max(...byLevel)), confidence, probabilities };
}

function readAnswer(reply: unknown, questions: Record<string, Question>): ModelAnswer {
  const { data, error } = resultSchema.safeParse(reply);
  if (!data) throw new Error(`its reply is malformed at ${dottedPath(error.issues[0]?.path ?? []) || 'the top'}`);
  const verdicts = Object.entries(questions).map(
    ([name, question]) => [name, readVerdict(name, question, own(data.answers, name))] as const,
  );
  const each = <Key extends keyof Verdict>(key: Key): Record<string, NonNullable<Verdict[Key]>> =>
    Object.fromEntries(verdicts.flatMap(([name, { [key]: part }]) => (part === undefined ? [] : [[name, part]])));
  return {
    answer: each('value'),
    attribution: {
      resolver: 'typesafe',
      model: data.model,
      confidence: each('confidence'),
      probabilities: each('probabilities'),
      usage: data.usage,
      reviewed: false,
    },
  };
}

export function typesafeModel(apiKey: string, env: Env): DecisionModel {
  const client = new TypeSafeClient({
    apiKey,
    baseURL: env.TYPESAFE_BASE_URL?.trim() || undefined,
    defaultModel: env.TYPESAFE_DEFAULT_MODEL?.trim() || undefined,
    timeout: readTimeout(env, 10) * 1000,
    fetch: modelFetch,
    // It would send any request over 1 KiB as zstd, which a gateway at TYPESAFE_BASE_URL may not read.
    compression: false,
    // It would log to standard output, which belongs to the run's JSON or to MCP.
    logLevel: 'off',
  });
  return {
    async decide({ state, questions, history, signal }) {
      try {
        const request = { state: { state, ...(history && { history }) }, questions } as unknown as SystemOneRequest;
        return readAnswer(await client.systemOne(request, { signal }), questions);
      } catch (error) {
        signal?.throwIfAborted();
        const message = maskerFor(env, [apiKey]).mask(`TypeSafe failed: ${(error as Error).message}`);
        throw new ModelError(message, error instanceof APIError ? error.status : undefined);
      }
    },
  };
}
