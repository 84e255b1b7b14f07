/**
 * The version of the rules by which entries are written. Raise it with any change to what the engine writes or accepts,
 * or to how a task is rendered, and keep what `verify.ts` needs to judge the earlier entries as before.
 *
 * 1. A payload copies its step's inputs, a task's text and the run's result. Its header names no rules.
 * 2. A payload has a salt, and names its step's inputs.
 */
export const RULES = 2;
export const FIRST_RULES = 1;
