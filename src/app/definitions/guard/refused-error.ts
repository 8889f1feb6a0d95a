import { UserError } from '../../../errors/user-error.js';
import type { DefinitionProblem } from '../../../model/definition-text.js';

type Refused = Pick<DefinitionProblem, 'code' | 'path' | 'message'> & { readonly line?: number };

/** A definition is faulty, or is more than a caller of the API may ask for. */
export class RefusedError extends UserError {
  override readonly name: string = 'RefusedError';
  readonly isForbidden: boolean;

  constructor(
    source: string,
    readonly problems: readonly Refused[],
  ) {
    const forbidden = problems.find(({ code }) => code !== 'invalid_config');
    const { line, path, message } = forbidden ?? problems[0] ?? {};
    const more = problems.length > 1 ? ` (and ${problems.length - 1} more)` : '';
    super([source, line && `line ${line}`, path, `${message}${more}`].filter(Boolean).join(': '));
    this.isForbidden = forbidden !== undefined;
  }
}

/** The request is sound, but the workspace is in no state for it. */
export class ConflictError extends UserError {
  override readonly name: string = 'ConflictError';
}
