import type { ErrorCode, FieldError } from '../model/api.js';

/** Thrown by a route, it becomes `{error:{code,message,errors?}}` with the code's status. */
export class HttpError extends Error {
  override readonly name: string = 'HttpError';

  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly errors?: readonly FieldError[],
  ) {
    super(message);
  }
}
