// What one attempt shows of the network. Times are in milliseconds.
import type { Contact } from '../../model/contact.js';
import type { JobResult } from '../../model/jobs.js';
import { isProxyFault } from '../../text/network-faults.js';

/** A crawl that has lost this many pages in a row, or a fifth of its usual batch, has lost touch. */
const FEWEST_LOST_IN_ROW = 5;
/** Fewer answers than this, among losses, may come from a cache, or from Scrapy's two ways of counting. */
const FEWEST_TELLING_ANSWERS = 3;
/** A job's figures reach us up to this long after the answers that they count. */
const REPORT_LAG_MS = 1000;
/** A command is not run again from its start for less than this share of its pages. */
const LEAST_SHARE_OF_A_COMMAND = 0.01;
const GRAVE_SHARE = 0.25;
const VAGUE_REASONS: readonly (string | null)[] = ['exit', 'timeout', 'stalled'];

export interface Trouble {
  /** `grave`: the network failed much of it. `slight`: a few pages. `vague`: it failed, and does not say why. */
  readonly kind: 'grave' | 'slight' | 'vague';
  readonly cause: string;
  readonly host: string | undefined;
  readonly isOfProxy: boolean;
}

export interface AttemptEnd {
  readonly result: Pick<JobResult, 'outcome' | 'reason' | 'detail'>;
  /** Absent for a command that tells nothing of its requests. */
  readonly contact?: Contact | undefined;
  /** It exited 0, and left its `{output}` empty. */
  readonly wroteNothing?: boolean;
}

/** Follows one attempt's contact with the network. */
export class ContactWatch {
  readonly startedAt: number;
  contact: Contact = { answered: 0, unanswered: 0 };
  /** The network is known to have worked at some moment after this. */
  workedAfter: number = Number.NEGATIVE_INFINITY;
  /** The network has been found to work since it lost touch. */
  isExplained = false;
  readonly #isCommand: boolean;
  #lastAnswers: { readonly after: number; readonly count: number; readonly contact: Contact };

  constructor(isCommand: boolean, startedAt: number) {
    this.#isCommand = isCommand;
    this.startedAt = startedAt;
    this.#lastAnswers = { after: startedAt, count: 0, contact: this.contact };
  }

  get hasLostTouch(): boolean {
    const { count, contact: before } = this.#lastAnswers;
    return this.contact.unanswered - before.unanswered >= Math.max(FEWEST_LOST_IN_ROW, count / 5);
  }

  get hasLoss(): boolean {
    const { answered, unanswered } = this.contact;
    return unanswered > 0 && (!this.#isCommand || unanswered >= answered * LEAST_SHARE_OF_A_COMMAND);
  }

  observe(contact: Contact, now: number): void {
    const before = this.#lastAnswers.contact;
    const count = contact.answered - before.answered;
    this.contact = { ...contact, answered: Math.max(contact.answered, this.contact.answered) };
    if (count < (contact.unanswered > before.unanswered ? FEWEST_TELLING_ANSWERS : 1)) return;
    // Scrapy counts once a minute, so all that we know of these answers is that they came after its last count.
    this.workedAfter = this.#lastAnswers.after;
    this.isExplained = false;
    const after = Math.max(this.startedAt, now - REPORT_LAG_MS);
    this.#lastAnswers = { after, count, contact };
  }

  /** What an outage could have done to the attempt, or null. */
  end({ result, contact, wroteNothing }: AttemptEnd, now: number): Trouble | null {
    const hadLostTouch = this.hasLostTouch;
    if (contact) this.observe(contact, now);
    const { outcome, reason, detail } = result;
    if (outcome !== 'ok' && outcome !== 'failed' && reason !== 'outage') return null;
    const { answered, unanswered, cause = 'no answer', host } = this.contact;
    if (this.hasLoss) {
      const isGrave = hadLostTouch || reason === 'unreachable' || unanswered >= (answered + unanswered) * GRAVE_SHARE;
      return { kind: isGrave ? 'grave' : 'slight', cause, host, isOfProxy: isProxyFault(cause) };
    }
    if (VAGUE_REASONS.includes(reason) || reason === 'outage' || (wroteNothing && answered === 0)) {
      return { kind: 'vague', cause: detail ?? 'no item', host: undefined, isOfProxy: false };
    }
    if (outcome === 'ok' && !contact && this.#isCommand) this.workedAfter = this.startedAt;
    return null;
  }
}
