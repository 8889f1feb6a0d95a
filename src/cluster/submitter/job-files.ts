import type { AttemptResult } from '../../fleet/launcher.js';
import type { CrawlReport } from '../../model/crawl-messages.js';
import type { Assignment, Completion } from '../messages.js';

/** The workspace's side of one remote attempt: what goes out with it, and what becomes of what comes back. */
export interface JobFiles {
  readonly assignment: Assignment;
  /** A trial leaves what earlier runs left in the cluster alone. */
  readonly trial: boolean;
  /** The temporary file that is uploaded, or downloaded into. */
  readonly file: string;
  /** See `MailboxLabel`. */
  history(): string;
  /** Returns the result instead if this run has published the spider already. */
  prepare(): Promise<CrawlReport | null>;
  /** Writes the spider's state to `file`, if it has one. */
  pack(): Promise<boolean>;
  /** Takes in `file`, so that the next start continues from it. */
  unpack(): Promise<void>;
  /** Checks and publishes what has been unpacked. */
  finish(completion: Completion): Promise<AttemptResult>;
  /** Removes `file`. */
  tidy(): void;
}
