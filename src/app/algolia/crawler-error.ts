import { UserError } from '../../errors/user-error.js';
import { maskSecrets } from '../../spiders/mask-secrets.js';
import { type FieldPath, type Problem, wordPath, wordProblems } from '../../spiders/problem.js';

export type CrawlerErrorCode =
  | 'not_found'
  | 'invalid_config'
  | 'forbidden_change'
  | 'private_address'
  | 'crawler_paused'
  | 'cannot_crawl'
  | 'too_many_tasks';

const MAX_DETAILS = 20;

/** A refusal that a client can tell by its code. `details` has a line for each faulty field. */
export class CrawlerError extends UserError {
  override readonly name: string = 'CrawlerError';

  constructor(
    readonly code: CrawlerErrorCode,
    message: string,
    readonly details: readonly string[] = [],
  ) {
    super(maskSecrets(message));
  }
}

export function configError(code: CrawlerErrorCode, problems: readonly Problem[]): CrawlerError {
  const details = problems.slice(0, MAX_DETAILS).map(({ path, message }) => `${wordPath(path)}: ${message}`);
  return new CrawlerError(code, wordProblems('config', problems), maskSecrets(details));
}

export function refusal(code: CrawlerErrorCode, path: FieldPath, message: string): CrawlerError {
  return configError(code, [{ path, message }]);
}
