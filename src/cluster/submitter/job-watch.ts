import type { JobOutput } from '../../fleet/job-output.js';
import { Wakeup } from '../../fleet/wakeup.js';
import { FileReplacedError } from '../database/chunked-files.js';
import type { JobState } from '../database/job-queues.js';
import type { Mailbox, MailboxLabel } from '../database/mailboxes.js';
import { type Control, type JobEvent, SUBMITTED_FILE } from '../messages.js';
import type { JobClient } from './job-client.js';

const POLL_MS = 5000;
/** A stopping job is polled more often, since no notification comes when a dead worker's lock expires. */
const STOPPING_POLL_MS = 500;

/** `withdrawn` is taken off the queue by us. */
export type FinalState = Exclude<JobState, { state: 'waiting' | 'active' }> | { readonly state: 'withdrawn' };

export interface WatchOptions {
  readonly output: JobOutput;
  /** Whether snapshots are taken in as they come, for the dashboard and against the loss of the database. */
  readonly mirrors: boolean;
  /** Whether no worker can take it any more. */
  isStranded(): boolean;
  restarted(worker: string): void;
}

/** Follows one queued job until it has left the queue, and passes on what the operator wants of it. */
export class JobWatch {
  readonly label: MailboxLabel;
  readonly #client: JobClient;
  readonly #options: WatchOptions;
  readonly #wakeup = new Wakeup();
  #control: Control | null = null;
  #telling: Promise<void> = Promise.resolve();
  #pollAt = 0;
  #turn = 1;
  #mirrored = SUBMITTED_FILE;

  constructor(label: MailboxLabel, client: JobClient, options: WatchOptions) {
    this.label = label;
    this.#client = client;
    this.#options = options;
  }

  wake(event: JobEvent = 'change'): void {
    if (event === 'change') this.#pollAt = 0;
    this.#wakeup.wake();
  }

  /** Sent independently of `follow`, which a slow terminal or a large snapshot may hold up. */
  tell(control: Control): void {
    this.#control = control;
    // Whatever fails here fails `follow` too.
    this.#telling = this.#telling.then(() => this.#client.tell(this.label, control)).catch(() => {});
    this.wake();
  }

  async follow(): Promise<FinalState> {
    const { output } = this.#options;
    for (;;) {
      const final = performance.now() >= this.#pollAt ? await this.#poll() : null;
      if (final) {
        while (await this.#client.relayOutput(this.label, output));
        return final;
      }
      if (await this.#client.relayOutput(this.label, output)) continue;
      await this.#wakeup.waitAtMost(this.#pollAt - performance.now());
    }
  }

  /** Takes in the latest checkpoint or output of a job that ended without a result. */
  async salvage(): Promise<boolean> {
    const file = (await this.#client.mailbox(this.label))?.parcel;
    if (!file || file.name === SUBMITTED_FILE) return false;
    await this.#client.collect(this.label, file);
    return true;
  }

  async #poll(): Promise<FinalState | null> {
    const stopping = Boolean(this.#control?.stop);
    this.#pollAt = performance.now() + (stopping ? STOPPING_POLL_MS : POLL_MS);
    const job = await this.#client.state(this.label);
    if (job.state !== 'waiting' && job.state !== 'active') return job;
    const unwanted = stopping || (job.state === 'waiting' && this.#options.isStranded());
    if (unwanted && (await this.#client.withdraw(this.label))) return { state: 'withdrawn' };
    const mailbox = job.state === 'active' && (await this.#client.mailbox(this.label));
    if (mailbox) await this.#notice(mailbox);
    return null;
  }

  async #notice({ turn, worker, parcel: file }: Mailbox): Promise<void> {
    if (turn > this.#turn && worker !== null) this.#options.restarted(worker);
    this.#turn = Math.max(turn, this.#turn);
    if (!this.#options.mirrors || this.#control?.stop || !file || file.name === this.#mirrored) return;
    this.#mirrored = file.name;
    await this.#client.collect(this.label, file).catch((error) => {
      if (!(error instanceof FileReplacedError)) throw error;
    });
  }
}
