import type { StepOf } from '../../format/schema.ts';
import { branchFor } from '../../format/steps/router.ts';
import { type Json, own } from '../../format/values.ts';
import { quote, quoteAll } from '../../format/wording.ts';
import type { Completion } from '../log/events.ts';
import { type AutomaticBehaviour, completed, failed } from './behaviour.ts';

/** Of a step's payload, stored or expanded. Nothing, unless it is a router's. */
export const branchTaken = ({ kind, branch, input = {} }: Completion): string | undefined =>
  kind === 'router' ? (branch ?? branchFor(Object.values(input)[0] as Json)) : undefined;

export const router: AutomaticBehaviour<StepOf<'router'>> = {
  awaits: null,
  pass(step, input) {
    const branch = branchFor(input[step.branch_on] as Json);
    const to = own(step.branches, branch);
    if (to !== undefined) return completed(step, { branch, result: { to } });
    return failed(step, {
      error: 'invalid_input',
      message: `${quote(step.branch_on)} is ${quote(branch)}, and router ${quote(step.name)} has branches only for ${quoteAll(Object.keys(step.branches))}.`,
      resumable: false,
      missing: [],
      invalid: [step.branch_on],
    });
  },
  produced: () => ({}),
  next: (_, result) => result.to as string,
  expand: (_, input) => ({ input, branch: undefined }),
  condense: (expanded) => ({ branch: branchTaken(expanded) }),
};
