import { createHash, randomUUID } from 'node:crypto';
import { UserError } from '../../errors/user-error.js';
import type { JobOutput } from '../../fleet/job-output.js';
import { VERSION } from '../../model/version.js';
import { downloadFile, uploadFile } from '../database/chunked-files.js';
import type { ClusterDatabase } from '../database/cluster-database.js';
import type { JobQueues, JobState } from '../database/job-queues.js';
import {
  addMailbox,
  type Mailbox,
  type MailboxLabel,
  mailboxesOfSpider,
  mailboxOf,
  setControl,
  setLatestFile,
} from '../database/mailboxes.js';
import { type OutputPlace, outputAfter } from '../database/output-pieces.js';
import { type Assignment, type ChunkedFile, type Control, SUBMITTED_FILE } from '../messages.js';
import { kindOfAssignment, queueNameOf } from '../policy.js';
import type { JobFiles } from './job-files.js';

export interface ClusterAccess {
  readonly database: ClusterDatabase;
  readonly queues: JobQueues;
  /** Tells our jobs from those of other workspaces. */
  readonly workspace: string;
}

/** The submitter's database calls for one spider. Each call waits out an outage, until `signal` aborts. */
export class JobClient {
  readonly #cluster: ClusterAccess;
  readonly #files: JobFiles;
  readonly #signal: AbortSignal;
  readonly #read = new Map<string, OutputPlace>();

  constructor(cluster: ClusterAccess, files: JobFiles, signal: AbortSignal) {
    this.#cluster = cluster;
    this.#files = files;
    this.#signal = signal;
  }

  /** The label that a job submitted now would bear. */
  newLabel(): MailboxLabel {
    const { assignment } = this.#files;
    const { project, spider, run } = assignment;
    const work = JSON.stringify({ ...assignment.work, fresh: undefined });
    return {
      job: randomUUID(),
      queue: queueNameOf(kindOfAssignment(assignment), VERSION),
      workspace: this.#cluster.workspace,
      project,
      spider,
      run,
      history: this.#files.history(),
      work: createHash('sha256').update(work).digest('hex'),
    };
  }

  /** False if another job has the spider. */
  async submit(label: MailboxLabel, assignment: Assignment): Promise<boolean> {
    const { database, queues } = this.#cluster;
    await this.#persist(() => addMailbox(database, label));
    try {
      if (await this.#files.pack()) {
        const channel = { database, job: label.job, signal: this.#signal };
        const file = await uploadFile(channel, SUBMITTED_FILE, this.#files.file);
        await this.#persist(() => setLatestFile(database, label.job, 0, file));
      }
    } finally {
      this.#files.tidy();
    }
    const added = await this.#persist(() => queues.add(label.queue, label.job, assignment));
    if (added) await database.notify('parallel_crawl_workers', label.queue);
    return added;
  }

  /** Of every workspace. */
  earlierMailboxes(): Promise<Mailbox[]> {
    const { project, spider } = this.#files.assignment;
    return this.#persist(() => mailboxesOfSpider(this.#cluster.database, project, spider));
  }

  mailbox({ job }: MailboxLabel): Promise<Mailbox | undefined> {
    return this.#persist(() => mailboxOf(this.#cluster.database, job));
  }

  state({ queue, job }: MailboxLabel): Promise<JobState> {
    return this.#persist(() => this.#cluster.queues.stateOf(queue, job));
  }

  withdraw({ queue, job }: MailboxLabel): Promise<boolean> {
    return this.#persist(() => this.#cluster.queues.withdraw(queue, job));
  }

  async tell({ job }: MailboxLabel, control: Control): Promise<void> {
    await this.#persist(() => setControl(this.#cluster.database, job, control));
    await this.#cluster.database.notify('parallel_crawl_workers', job);
  }

  /** Passes on some of the lines that have come, and says whether there were any. */
  async relayOutput({ job }: MailboxLabel, output: JobOutput): Promise<boolean> {
    const read = this.#read.get(job) ?? { turn: 0, seq: 0 };
    const pieces = await this.#persist(() => outputAfter(this.#cluster.database, job, read));
    for (const { turn, seq, stream, bytes } of pieces) {
      await output.take(stream, bytes);
      this.#read.set(job, { turn, seq });
    }
    return pieces.length > 0;
  }

  /** Downloads a worker's file into the workspace. */
  async collect({ job, history }: MailboxLabel, file: ChunkedFile): Promise<void> {
    try {
      await downloadFile({ database: this.#cluster.database, job, signal: this.#signal }, file, this.#files.file);
      if (history !== this.#files.history()) {
        throw new UserError("the spider's data in this workspace changed while a worker ran it; run it again");
      }
      await this.#files.unpack();
    } finally {
      this.#files.tidy();
    }
  }

  #persist<Result>(work: () => Promise<Result>): Promise<Result> {
    return this.#cluster.database.persist(work, this.#signal);
  }
}
