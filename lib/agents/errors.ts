/** A fault in an agent, its settings or its pack. The message says where, and why. */
export class AgentError extends Error {
  override readonly name = 'AgentError';
  readonly kind = 'agent';
}

/** What went wrong on a line of the agent's file. The run adds the file, the stage and the input. */
export class LineError extends Error {
  readonly line: number | undefined;

  constructor(message: string, line: number | undefined) {
    super(message);
    this.line = line;
  }
}

/** Ends the whole run at once. Lua's `pcall` cannot catch it. */
export class Halt extends Error {
  readonly exitCode: number;

  constructor(message: string, exitCode = 0) {
    super(message);
    this.exitCode = exitCode;
  }
}

export function fail(message: string): never {
  throw new AgentError(message);
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** Opens the message of whatever `act` throws with the place that it was reading. */
export function reading<Result>(place: string, act: () => Result): Result {
  try {
    return act();
  } catch (error) {
    return fail(`${place}: ${messageOf(error)}`);
  }
}
