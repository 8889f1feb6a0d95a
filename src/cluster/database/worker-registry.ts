// The workers that are alive, by the database's clock.
import type { Heartbeat } from '../messages.js';
import type { ClusterDatabase } from './cluster-database.js';

export async function saveHeartbeat(
  database: ClusterDatabase,
  id: string,
  heartbeat: Heartbeat,
  lifeMs: number,
): Promise<void> {
  const sql = `INSERT INTO parallel_crawl.workers VALUES ($1, $2, now() + make_interval(secs => $3))
    ON CONFLICT (id) DO UPDATE SET heartbeat = excluded.heartbeat, expires_at = excluded.expires_at`;
  await database.rows(sql, [id, JSON.stringify(heartbeat), lifeMs / 1000]);
}

/** Also removes the workers whose heartbeat has expired. */
export async function unregisterWorker(database: ClusterDatabase, id: string): Promise<void> {
  await database.rows('DELETE FROM parallel_crawl.workers WHERE id = $1 OR expires_at < now()', [id]);
}

export async function liveWorkers(database: ClusterDatabase): Promise<Heartbeat[]> {
  const sql = 'SELECT heartbeat FROM parallel_crawl.workers WHERE expires_at > now() ORDER BY expires_at';
  return (await database.rows<{ heartbeat: string }>(sql)).map(({ heartbeat }) => JSON.parse(heartbeat));
}

/** How far this machine's clock is ahead of the database's. BullMQ times its locks by each worker's own clock. */
export async function clockLeadMs(database: ClusterDatabase): Promise<number> {
  const [row] = await database.rows<{ now: Date }>('SELECT clock_timestamp() AS now');
  return Date.now() - (row?.now.getTime() ?? Date.now());
}
