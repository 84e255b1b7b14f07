import type { AttributionInput, HistoryEntry } from '../../engine/log/events.ts';
import type { Question } from '../../format/schema.ts';
import type { JsonObject } from '../../format/values.ts';

export interface DecisionRequest {
  /** The step's declared inputs. */
  state: JsonObject;
  questions: Record<string, Question>;
  /** Only where the step asks for it. */
  history?: HistoryEntry[];
  signal?: AbortSignal;
}

export interface ModelAnswer {
  answer: JsonObject;
  attribution: AttributionInput;
}

/** Answers a decision's questions, and says how sure it is. It never sees a threshold: the engine applies those. */
export interface DecisionModel {
  /** Rejects with a ModelError. */
  decide(request: DecisionRequest): Promise<ModelAnswer>;
}

export const toFourPlaces = (probability: number): number => Math.round(probability * 10_000) / 10_000;
