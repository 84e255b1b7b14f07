import type { StepOf } from '../../format/schema.ts';
import { type AutomaticBehaviour, completed } from './behaviour.ts';

export const end: AutomaticBehaviour<StepOf<'end'>> = {
  awaits: null,
  pass: (step) => completed(step, { result: {} }),
  produced: () => ({}),
  next: () => null,
  expand: (_, input) => ({ result: input }),
  condense: () => ({ result: {} }),
};
