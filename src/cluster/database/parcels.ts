// Files cross the cluster compressed, in chunks, so that neither side ever holds one in memory.
import { createReadStream, createWriteStream, mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { constants, createGunzip, createGzip } from 'node:zlib';
import type { Parcel } from '../messages.js';
import type { ClusterDatabase } from './cluster-database.js';

const CHUNK_BYTES = 256 * 1024;

/** A newer parcel took its place while it was being read. */
export class ParcelGoneError extends Error {}

export interface Route {
  readonly database: ClusterDatabase;
  readonly job: string;
  readonly signal: AbortSignal;
}

export async function sendParcel(route: Route, name: string, file: string): Promise<Parcel> {
  const { database, job, signal } = route;
  const sql = 'INSERT INTO parallel_crawl.chunks VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING';
  const parcel = { name, chunks: 0, bytes: 0 };
  await pipeline(
    createReadStream(file, { highWaterMark: CHUNK_BYTES }),
    createGzip({ level: constants.Z_BEST_SPEED, chunkSize: CHUNK_BYTES }),
    async (chunks: AsyncIterable<Buffer>) => {
      for await (const chunk of chunks) {
        await database.persist(() => database.rows(sql, [job, name, parcel.chunks, chunk]), signal);
        parcel.chunks += 1;
        parcel.bytes += chunk.length;
      }
    },
  );
  return parcel;
}

/** The compression's checksum proves the file whole. */
export async function fetchParcel({ database, job, signal }: Route, parcel: Parcel, file: string): Promise<void> {
  const sql = 'SELECT bytes FROM parallel_crawl.chunks WHERE job = $1 AND parcel = $2 AND seq = $3';
  async function* chunks(): AsyncGenerator<Buffer> {
    for (let seq = 0; seq < parcel.chunks; seq += 1) {
      const [row] = await database.persist(
        () => database.rows<{ bytes: Buffer }>(sql, [job, parcel.name, seq]),
        signal,
      );
      if (!row) throw new ParcelGoneError("part of the job's data is missing from the cluster's database");
      yield row.bytes;
    }
  }
  mkdirSync(dirname(file), { recursive: true });
  await pipeline(chunks, createGunzip({ chunkSize: CHUNK_BYTES }), createWriteStream(file));
}
