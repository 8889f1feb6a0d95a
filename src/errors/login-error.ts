import { UserError } from './user-error.js';

/** A crawl's saved login is missing or has expired. The crawl ends as `blocked`, since only a person can mend that. */
export class LoginError extends UserError {}
