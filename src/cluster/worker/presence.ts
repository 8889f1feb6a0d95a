import { randomUUID } from 'node:crypto';
import { postgresCause } from '../../errors/postgres-fault.js';
import { Wakeup } from '../../fleet/wakeup.js';
import { HOUR_MS } from '../../model/units.js';
import { VERSION } from '../../model/version.js';
import type { ClusterDatabase } from '../database/cluster-database.js';
import { discardJob } from '../database/discard-job.js';
import { type JobQueues, KEEP_SECONDS } from '../database/job-queues.js';
import { controlsOf, forgottenMailboxes } from '../database/mailboxes.js';
import { beat, clockLeadMs, leaveRoster } from '../database/roster.js';
import type { Control, Heartbeat } from '../messages.js';
import { JOB_KINDS, type LockTiming, queueNameOf } from '../policy.js';

const BEAT_MS = 1000;
const HOUSEKEEPING_MS = HOUR_MS;

export interface PresenceListener {
  heartbeat(): Heartbeat;
  steer(job: string, control: Control): void;
  /** Without a queue, any of them may have work. */
  work(queue?: string): void;
  say(line: string): void;
}

/** What a worker owes the cluster besides running jobs: signs of life, its ear, and its share of the upkeep. */
export class Presence {
  readonly #id = randomUUID();
  readonly #database: ClusterDatabase;
  readonly #queues: JobQueues;
  readonly #timing: LockTiming;
  readonly #listener: PresenceListener;
  readonly #wakeup = new Wakeup();
  #isPresent = true;
  #isCutOff = false;
  #staying: Promise<void> | undefined;
  #stallCheckAt = 0;
  #housekeepingAt = 0;

  constructor(database: ClusterDatabase, queues: JobQueues, timing: LockTiming, listener: PresenceListener) {
    this.#database = database;
    this.#queues = queues;
    this.#timing = timing;
    this.#listener = listener;
  }

  /** Resolves once runs can see this worker. */
  async arrive(): Promise<void> {
    this.#stallCheckAt = performance.now() + this.#timing.amnestyMs;
    await this.#attend();
    this.#staying = this.#stay();
  }

  /** Sends a heartbeat, and reads the controls, now. */
  refresh(): void {
    this.#wakeup.wake();
  }

  async leave(): Promise<void> {
    this.#isPresent = false;
    this.#wakeup.wake();
    if (this.#isCutOff) return;
    await this.#staying;
    await leaveRoster(this.#database, this.#id).catch(() => {});
  }

  async #stay(): Promise<void> {
    for (;;) {
      await this.#wakeup.waitAtMost(Math.min(BEAT_MS, this.#timing.renewEveryMs));
      if (!this.#isPresent) return;
      const fault = await this.#attend().then(() => null, postgresCause);
      if (fault !== null) this.#stallCheckAt = performance.now() + this.#timing.amnestyMs;
      if (fault !== null && !this.#isCutOff) this.#listener.say(`Waiting for ${this.#database.label}: ${fault}.`);
      if (fault === null && this.#isCutOff) this.#listener.say('The cluster is back.');
      this.#isCutOff = fault !== null;
    }
  }

  async #attend(): Promise<void> {
    const database = this.#database;
    const listener = this.#listener;
    await database.keepListening('parallel_crawl_workers', (subject) => {
      if (subject.includes('@')) listener.work(subject);
      else if (subject in listener.heartbeat().jobs) this.refresh();
    });
    const heartbeat = listener.heartbeat();
    await beat(database, this.#id, heartbeat, this.#timing.amnestyMs);
    const jobs = Object.keys(heartbeat.jobs);
    if (jobs.length > 0) for (const [job, control] of await controlsOf(database, jobs)) listener.steer(job, control);
    if (performance.now() >= this.#stallCheckAt) await this.#requeueStalled();
    if (performance.now() >= this.#housekeepingAt) await this.#keepHouse();
    listener.work();
  }

  /** Of every kind, since the only worker that could run one may be the dead one. */
  async #requeueStalled(): Promise<void> {
    for (const kind of JOB_KINDS) await this.#queues.requeueStalled(queueNameOf(kind, VERSION), this.#timing);
    this.#stallCheckAt = performance.now() + this.#timing.stallCheckEveryMs;
  }

  async #keepHouse(): Promise<void> {
    this.#housekeepingAt = performance.now() + HOUSEKEEPING_MS;
    const leadMs = await clockLeadMs(this.#database);
    if (Math.abs(leadMs) > this.#timing.killWithinMs) {
      const how = `${Math.round(Math.abs(leadMs) / 1000)} s ${leadMs > 0 ? 'ahead of' : 'behind'}`;
      this.#listener.say(`warning: this clock is ${how} the database's, so jobs may restart for no reason; run NTP`);
    }
    for (const mailbox of await forgottenMailboxes(this.#database, KEEP_SECONDS)) {
      await discardJob(this.#database, this.#queues, mailbox);
    }
  }
}
