import { randomUUID } from 'node:crypto';
import { postgresCause } from '../../errors/postgres-fault.js';
import { Wakeup } from '../../fleet/wakeup.js';
import { HOUR_MS } from '../../model/units.js';
import { VERSION } from '../../model/version.js';
import type { ClusterDatabase } from '../database/cluster-database.js';
import { discardJob } from '../database/discard-job.js';
import { type JobQueues, KEEP_SECONDS } from '../database/job-queues.js';
import { controlsOf, expiredMailboxes } from '../database/mailboxes.js';
import { clockLeadMs, saveHeartbeat, unregisterWorker } from '../database/worker-registry.js';
import type { Control, Heartbeat } from '../messages.js';
import { JOB_KINDS, type LockTiming, queueNameOf } from '../policy.js';

const BEAT_MS = 1000;
const CLEAN_UP_MS = HOUR_MS;

export interface MembershipListener {
  heartbeat(): Heartbeat;
  steer(job: string, control: Control): void;
  /** Without a queue, any of them may have work. */
  work(queue?: string): void;
  say(line: string): void;
}

/** A worker's background work: it sends heartbeats, listens for jobs and controls, and requeues dead workers' jobs. */
export class Membership {
  readonly #id = randomUUID();
  readonly #database: ClusterDatabase;
  readonly #queues: JobQueues;
  readonly #timing: LockTiming;
  readonly #listener: MembershipListener;
  readonly #wakeup = new Wakeup();
  #isMember = true;
  #isCutOff = false;
  #heartbeats: Promise<void> | undefined;
  #stallCheckAt = 0;
  #cleanUpAt = 0;

  constructor(database: ClusterDatabase, queues: JobQueues, timing: LockTiming, listener: MembershipListener) {
    this.#database = database;
    this.#queues = queues;
    this.#timing = timing;
    this.#listener = listener;
  }

  /** Resolves once runs can see this worker. */
  async join(): Promise<void> {
    this.#stallCheckAt = performance.now() + this.#timing.outageGraceMs;
    await this.#beat();
    this.#heartbeats = this.#keepBeating();
  }

  /** Sends a heartbeat, and reads the controls, now. */
  refresh(): void {
    this.#wakeup.wake();
  }

  async leave(): Promise<void> {
    this.#isMember = false;
    this.#wakeup.wake();
    if (this.#isCutOff) return;
    await this.#heartbeats;
    await unregisterWorker(this.#database, this.#id).catch(() => {});
  }

  async #keepBeating(): Promise<void> {
    for (;;) {
      await this.#wakeup.waitAtMost(Math.min(BEAT_MS, this.#timing.renewEveryMs));
      if (!this.#isMember) return;
      const fault = await this.#beat().then(() => null, postgresCause);
      if (fault !== null) this.#stallCheckAt = performance.now() + this.#timing.outageGraceMs;
      if (fault !== null && !this.#isCutOff) this.#listener.say(`Waiting for ${this.#database.label}: ${fault}.`);
      if (fault === null && this.#isCutOff) this.#listener.say('The cluster is back.');
      this.#isCutOff = fault !== null;
    }
  }

  async #beat(): Promise<void> {
    const database = this.#database;
    const listener = this.#listener;
    await database.keepListening('parallel_crawl_workers', (subject) => {
      if (subject.includes('@')) listener.work(subject);
      else if (subject in listener.heartbeat().jobs) this.refresh();
    });
    const heartbeat = listener.heartbeat();
    await saveHeartbeat(database, this.#id, heartbeat, this.#timing.outageGraceMs);
    const jobs = Object.keys(heartbeat.jobs);
    if (jobs.length > 0) for (const [job, control] of await controlsOf(database, jobs)) listener.steer(job, control);
    if (performance.now() >= this.#stallCheckAt) await this.#requeueStalled();
    if (performance.now() >= this.#cleanUpAt) await this.#cleanUp();
    listener.work();
  }

  /** Of every kind, since the only worker that could run one may be the dead one. */
  async #requeueStalled(): Promise<void> {
    for (const kind of JOB_KINDS) await this.#queues.requeueStalled(queueNameOf(kind, VERSION), this.#timing);
    this.#stallCheckAt = performance.now() + this.#timing.stallCheckEveryMs;
  }

  async #cleanUp(): Promise<void> {
    this.#cleanUpAt = performance.now() + CLEAN_UP_MS;
    const leadMs = await clockLeadMs(this.#database);
    if (Math.abs(leadMs) > this.#timing.killWithinMs) {
      const how = `${Math.round(Math.abs(leadMs) / 1000)} s ${leadMs > 0 ? 'ahead of' : 'behind'}`;
      this.#listener.say(`warning: this clock is ${how} the database's, so jobs may restart for no reason; run NTP`);
    }
    for (const mailbox of await expiredMailboxes(this.#database, KEEP_SECONDS)) {
      await discardJob(this.#database, this.#queues, mailbox);
    }
  }
}
