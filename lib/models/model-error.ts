const LONGEST_MESSAGE = 600;

/** A model gave no usable answer. It holds no key, request or cause, so it is safe to print and to record. */
export class ModelError extends Error {
  override readonly name = 'ModelError';
  /** The provider's HTTP status, if it refused the call. */
  readonly status?: number;

  constructor(message: string, status?: number) {
    super(message.slice(0, LONGEST_MESSAGE));
    this.status = status;
  }
}
