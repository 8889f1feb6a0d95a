import type { JobObserver } from '../../fleet/launcher.js';
import { Wakeup } from '../../fleet/wakeup.js';
import type { JobStanding } from '../database/job-queues.js';
import type { Mailbox, MailboxLabel } from '../database/mailboxes.js';
import { ParcelGoneError } from '../database/parcels.js';
import { type Control, type News, SUBMITTED_PARCEL } from '../messages.js';
import type { JobPost } from './job-post.js';

const POLL_MS = 5000;
/** Nobody announces that a dead worker's lock has run out. */
const STOPPING_POLL_MS = 500;

/** `withdrawn` is taken off the queue by us. */
export type Parting = Exclude<JobStanding, { state: 'waiting' | 'active' }> | { readonly state: 'withdrawn' };

export interface WatchOptions {
  readonly observer: JobObserver;
  /** Whether snapshots are taken in as they come, for the dashboard and against the loss of the database. */
  readonly mirrors: boolean;
  /** Whether no worker can take it any more. */
  isStranded(): boolean;
  restarted(worker: string): void;
}

/** Follows one queued job until it has left the queue, and passes on what the operator wants of it. */
export class JobWatch {
  readonly label: MailboxLabel;
  readonly #post: JobPost;
  readonly #options: WatchOptions;
  readonly #wakeup = new Wakeup();
  #control: Control | null = null;
  #telling: Promise<void> = Promise.resolve();
  #lookAt = 0;
  #turn = 1;
  #mirrored = SUBMITTED_PARCEL;

  constructor(label: MailboxLabel, post: JobPost, options: WatchOptions) {
    this.label = label;
    this.#post = post;
    this.#options = options;
  }

  wake(news: News = 'change'): void {
    if (news === 'change') this.#lookAt = 0;
    this.#wakeup.wake();
  }

  /** Apart from `follow`, which a slow terminal or a large snapshot may hold up. */
  tell(control: Control): void {
    this.#control = control;
    // Whatever fails here fails `follow` too.
    this.#telling = this.#telling.then(() => this.#post.tell(this.label, control)).catch(() => {});
    this.wake();
  }

  async follow(): Promise<Parting> {
    const { observer } = this.#options;
    for (;;) {
      const parting = performance.now() >= this.#lookAt ? await this.#look() : null;
      if (parting) {
        while (await this.#post.relayOutput(this.label, observer));
        return parting;
      }
      if (await this.#post.relayOutput(this.label, observer)) continue;
      await this.#wakeup.waitAtMost(this.#lookAt - performance.now());
    }
  }

  /** Takes in the latest checkpoint or output of a job that ended without a result. */
  async salvage(): Promise<boolean> {
    const parcel = (await this.#post.mailbox(this.label))?.parcel;
    if (!parcel || parcel.name === SUBMITTED_PARCEL) return false;
    await this.#post.collect(this.label, parcel);
    return true;
  }

  async #look(): Promise<Parting | null> {
    const stopping = Boolean(this.#control?.stop);
    this.#lookAt = performance.now() + (stopping ? STOPPING_POLL_MS : POLL_MS);
    const standing = await this.#post.standing(this.label);
    if (standing.state !== 'waiting' && standing.state !== 'active') return standing;
    const unwanted = stopping || (standing.state === 'waiting' && this.#options.isStranded());
    if (unwanted && (await this.#post.withdraw(this.label))) return { state: 'withdrawn' };
    const mailbox = standing.state === 'active' && (await this.#post.mailbox(this.label));
    if (mailbox) await this.#notice(mailbox);
    return null;
  }

  async #notice({ turn, worker, parcel }: Mailbox): Promise<void> {
    if (turn > this.#turn && worker !== null) this.#options.restarted(worker);
    this.#turn = Math.max(turn, this.#turn);
    if (!this.#options.mirrors || this.#control?.stop || !parcel || parcel.name === this.#mirrored) return;
    this.#mirrored = parcel.name;
    await this.#post.collect(this.label, parcel).catch((error) => {
      if (!(error instanceof ParcelGoneError)) throw error;
    });
  }
}
