import * as z from 'zod';

const count = z.int();
const reviews = z.object({ reviewed: count, overridden: count });
/** `agents` settled their own reviews, so only `people` count as evidence. */
const reviewers = { people: reviews, agents: reviews };

/** What a threshold would have done with the window's answers. */
const optionSchema = z.object({
  threshold: z.number(),
  reviews: count,
  passed: count,
  /** Of those passed, how many lie where no person has reviewed any. */
  unchecked: count,
  /** The wrong answers among the rest, estimated. */
  errors: count,
  /** Among those passed. Null while any are unchecked. */
  error_rate: z.number().nullable(),
  interval: z.tuple([z.number(), z.number()]).nullable(),
});

export const calibrationSchema = z.lazy(() =>
  z.object({
    name: z.string(),
    /** The revision that was run last. Earlier ones count where they asked the same question. */
    revision: z.string(),
    step: z.string(),
    question: z.string(),
    type: z.enum(['noul', 'choice', 'score']),
    model: z.string(),
    threshold: z.number(),
    spot_check: z.number(),
    answers: count,
    no_confidence: count,
    ...reviewers,
    bins: z.array(z.object({ from: z.number(), to: z.number(), answers: count, ...reviewers })),
    options: z.array(optionSchema),
    max_error: z.number(),
    suggestion: optionSchema.nullable(),
    note: z.string(),
    /** The newest ten runs in which a person overrode the answer. */
    run_ids: z.array(z.string()),
  }),
);

export type Calibration = z.output<typeof calibrationSchema>;
export type ThresholdOption = z.output<typeof optionSchema>;
