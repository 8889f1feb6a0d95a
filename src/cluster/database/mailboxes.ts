// A mailbox is the row through which a job's submitter and its worker exchange controls, output and files.
import type { ChunkedFile, Control } from '../messages.js';
import type { ClusterDatabase } from './cluster-database.js';

export interface MailboxLabel {
  readonly job: string;
  readonly queue: string;
  readonly workspace: string;
  readonly project: string;
  readonly spider: string;
  readonly run: string;
  /** A digest of what the spider had published when the job began. State from another history must not replace it. */
  readonly history: string;
  /** A digest of the command or the definition. */
  readonly work: string;
}

export interface Mailbox extends MailboxLabel {
  /** Counts the job's starts. Writes from a worker with an older turn are ignored. */
  readonly turn: number;
  readonly worker: string | null;
  /** The latest file that was uploaded whole. */
  readonly parcel: ChunkedFile | null;
}

const LABEL = 'job, queue, workspace, project, spider, run, history, work';
const COLUMNS = `${LABEL}, turn, worker, parcel`;
const TABLE = 'parallel_crawl.mailboxes';

export async function addMailbox(database: ClusterDatabase, label: MailboxLabel): Promise<void> {
  const source = `SELECT ${LABEL} FROM json_populate_record(null::${TABLE}, $1)`;
  await database.rows(`INSERT INTO ${TABLE} (${LABEL}) ${source} ON CONFLICT DO NOTHING`, [JSON.stringify(label)]);
}

export async function mailboxOf(database: ClusterDatabase, job: string): Promise<Mailbox | undefined> {
  return (await database.rows<Mailbox>(`SELECT ${COLUMNS} FROM ${TABLE} WHERE job = $1`, [job]))[0];
}

/** Of every workspace, oldest first. */
export function mailboxesOfSpider(database: ClusterDatabase, project: string, spider: string): Promise<Mailbox[]> {
  const sql = `SELECT ${COLUMNS} FROM ${TABLE} WHERE project = $1 AND spider = $2 ORDER BY touched_at`;
  return database.rows(sql, [project, spider]);
}

export async function spidersWithMailbox(
  database: ClusterDatabase,
  workspace: string,
  project: string,
): Promise<string[]> {
  const sql = `SELECT spider FROM ${TABLE} WHERE workspace = $1 AND project = $2`;
  return (await database.rows<{ spider: string }>(sql, [workspace, project])).map(({ spider }) => spider);
}

/** Its output and its files go with it. */
export async function removeMailbox(database: ClusterDatabase, job: string): Promise<void> {
  await database.rows(`DELETE FROM ${TABLE} WHERE job = $1`, [job]);
}

export function expiredMailboxes(database: ClusterDatabase, seconds: number): Promise<Mailbox[]> {
  return database.rows(`SELECT ${COLUMNS} FROM ${TABLE} WHERE touched_at < now() - make_interval(secs => $1)`, [
    seconds,
  ]);
}

/** Undefined if the mailbox is gone, or a later start has it. */
export async function takeTurn(
  database: ClusterDatabase,
  job: string,
  turn: number,
  worker: string,
): Promise<(Mailbox & { readonly control: Control | null }) | undefined> {
  const sql = `UPDATE ${TABLE} SET turn = $2, worker = $3, touched_at = now() WHERE job = $1 AND turn <= $2
    RETURNING ${COLUMNS}, control`;
  const [row] = await database.rows<Mailbox & { control: string | null }>(sql, [job, turn, worker]);
  return row && { ...row, control: JSON.parse(row.control ?? 'null') };
}

/** Replaces the job's earlier files, unless the turn has passed to another worker. */
export async function setLatestFile(
  database: ClusterDatabase,
  job: string,
  turn: number,
  file: ChunkedFile,
): Promise<void> {
  const sql = `WITH ours AS (UPDATE ${TABLE} SET parcel = $3, touched_at = now() WHERE job = $1 AND turn = $2 RETURNING job)
    DELETE FROM parallel_crawl.chunks USING ours WHERE chunks.job = ours.job AND parcel <> $4`;
  await database.rows(sql, [job, turn, JSON.stringify(file), file.name]);
}

export async function setControl(database: ClusterDatabase, job: string, control: Control): Promise<void> {
  await database.rows(`UPDATE ${TABLE} SET control = $2 WHERE job = $1`, [job, JSON.stringify(control)]);
}

export async function controlsOf(database: ClusterDatabase, jobs: readonly string[]): Promise<Map<string, Control>> {
  const sql = `SELECT job, control FROM ${TABLE} WHERE job = ANY($1) AND control IS NOT NULL`;
  const rows = await database.rows<{ job: string; control: string }>(sql, [jobs]);
  return new Map(rows.map(({ job, control }) => [job, JSON.parse(control)]));
}
