import { UserError } from './user-error.js';

/** Throws for a file that this release could only misread. See docs/formats.md. */
export function refuseNewerFormat(file: string, found: number, known: number): void {
  if (found <= known) return;
  throw new UserError(
    `${file} was written by a newer parallel-crawl (format ${found}; this release reads up to ${known}); upgrade to use it`,
  );
}
