/** A fault that the operator can mend. Its message is one line that names the cause and the remedy. */
export class UserError extends Error {
  override readonly name: string = 'UserError';
}

/** A project, spider or run that is not there. A server answers 404. */
export class NotFoundError extends UserError {}

export function errorCode(error: unknown): string | undefined {
  const code = (error as { code?: unknown } | null)?.code;
  return typeof code === 'string' ? code : undefined;
}

export function errorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
