// A job's lines on their way to the submitter, which deletes them once it has logged them.
import type { OutputStream } from '../../fleet/launcher.js';
import type { ClusterDatabase } from './cluster-database.js';

const PIECES_PER_READ = 32;

export interface OutputPlace {
  readonly turn: number;
  readonly seq: number;
}

/** Whole lines. */
export interface OutputPiece {
  readonly seq: number;
  readonly stream: OutputStream;
  readonly bytes: Buffer;
}

/** Adds nothing for a worker whose turn has passed. */
export async function addOutput(
  database: ClusterDatabase,
  job: string,
  turn: number,
  pieces: readonly OutputPiece[],
): Promise<void> {
  const sql = `INSERT INTO parallel_crawl.output SELECT job, turn, piece.*
    FROM parallel_crawl.mailboxes, unnest($3::integer[], $4::text[], $5::bytea[]) AS piece
    WHERE job = $1 AND turn = $2 ON CONFLICT DO NOTHING`;
  const columns = (['seq', 'stream', 'bytes'] as const).map((column) => pieces.map((piece) => piece[column]));
  await database.rows(sql, [job, turn, ...columns]);
}

/** Deletes what has been read, and gives some of what follows it. */
export function outputAfter(
  database: ClusterDatabase,
  job: string,
  read: OutputPlace,
): Promise<(OutputPiece & OutputPlace)[]> {
  const sql = `WITH done AS (DELETE FROM parallel_crawl.output WHERE job = $1 AND (turn, seq) <= ($2, $3))
    SELECT turn, seq, stream, bytes FROM parallel_crawl.output WHERE job = $1 AND (turn, seq) > ($2, $3)
    ORDER BY turn, seq LIMIT ${PIECES_PER_READ}`;
  return database.rows(sql, [job, read.turn, read.seq]);
}

export async function unreadBytes(database: ClusterDatabase, job: string): Promise<number> {
  const sql = 'SELECT coalesce(sum(length(bytes)), 0)::float AS bytes FROM parallel_crawl.output WHERE job = $1';
  return (await database.rows<{ bytes: number }>(sql, [job]))[0]?.bytes ?? 0;
}
