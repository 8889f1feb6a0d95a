import type { ClusterDatabase } from './cluster-database.js';
import type { JobQueues } from './job-queues.js';
import { type MailboxLabel, removeMailbox } from './mailboxes.js';

/** Removes a job and its mailbox, unless a worker is running it. */
export async function discardJob(database: ClusterDatabase, queues: JobQueues, label: MailboxLabel): Promise<void> {
  if (await queues.withdraw(label.queue, label.job)) await removeMailbox(database, label.job);
}
