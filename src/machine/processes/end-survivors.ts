import { existsSync, rmSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { tryLock } from '../file-lock.js';
import { readJournal } from './job-journal.js';
import { ProcessTree } from './process-tree.js';
import { supervisorFile } from './supervisor-files.js';
import { systemProcessTable } from './system-process-table.js';

const TURN_POLL_MS = 50;

/**
 * Resolves once nothing that a dead supervisor started is left. Its watchdog and any later run may all call this:
 * one of them sends the signals while the others wait, because a second SIGTERM makes Scrapy drop its state.
 */
export async function endSurvivors(folder: string, supervisor: string, death: 'just-now' | 'unknown'): Promise<void> {
  const journalFile = supervisorFile(folder, supervisor, 'jobs');
  while (existsSync(journalFile)) {
    const turn = tryLock(supervisorFile(folder, supervisor, 'reaping'));
    if (!turn) {
      await sleep(TURN_POLL_MS);
      continue;
    }
    try {
      await endJournalledJobs(journalFile, supervisor, death === 'just-now');
      rmSync(supervisorFile(folder, supervisor, 'lock'), { force: true });
      rmSync(journalFile, { force: true });
    } finally {
      turn.release();
    }
  }
}

async function endJournalledJobs(journalFile: string, supervisor: string, rootIsRecent: boolean): Promise<void> {
  const journal = readJournal(journalFile);
  if (!journal) return;
  const { steps, keepDescendants } = journal.policy;
  const table = systemProcessTable('all');
  await Promise.all(
    journal.jobs.map((job) =>
      new ProcessTree(table, { ...job, keepDescendants, rootIsRecent }).end(steps, job.signalled),
    ),
  );
  if (keepDescendants) return;
  await new ProcessTree(table, { mark: supervisor, root: null, keepDescendants, rootIsRecent }).end(steps);
}
