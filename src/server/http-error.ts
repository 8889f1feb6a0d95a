import { ERROR_STATUS, type ErrorCode, type ErrorReply, type FieldError } from '../model/api.js';

/** Thrown by a route, it becomes `{error:{code,message,errors?}}` with the code's status. */
export class HttpError extends Error {
  override readonly name: string = 'HttpError';
  readonly code: ErrorCode;
  readonly errors: readonly FieldError[] | undefined;

  constructor(code: ErrorCode, message: string, errors?: readonly FieldError[]) {
    super(message);
    this.code = code;
    this.errors = errors;
  }

  get status(): number {
    return ERROR_STATUS[this.code];
  }

  get reply(): ErrorReply {
    return { error: { code: this.code, message: this.message, errors: this.errors } };
  }
}
