// Files cross the cluster compressed, in chunks, so that neither side ever holds one in memory.
import { createReadStream, createWriteStream, mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { constants, createGunzip, createGzip } from 'node:zlib';
import type { ChunkedFile } from '../messages.js';
import type { ClusterDatabase } from './cluster-database.js';

const CHUNK_BYTES = 256 * 1024;

/** A newer file took its place while it was being read. */
export class FileReplacedError extends Error {}

export interface JobChannel {
  readonly database: ClusterDatabase;
  readonly job: string;
  readonly signal: AbortSignal;
}

export async function uploadFile(channel: JobChannel, name: string, path: string): Promise<ChunkedFile> {
  const { database, job, signal } = channel;
  const sql = 'INSERT INTO parallel_crawl.chunks VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING';
  const file = { name, chunks: 0, bytes: 0 };
  await pipeline(
    createReadStream(path, { highWaterMark: CHUNK_BYTES }),
    createGzip({ level: constants.Z_BEST_SPEED, chunkSize: CHUNK_BYTES }),
    async (chunks: AsyncIterable<Buffer>) => {
      for await (const chunk of chunks) {
        await database.persist(() => database.rows(sql, [job, name, file.chunks, chunk]), signal);
        file.chunks += 1;
        file.bytes += chunk.length;
      }
    },
  );
  return file;
}

/** The compression's checksum proves the file whole. */
export async function downloadFile(
  { database, job, signal }: JobChannel,
  file: ChunkedFile,
  path: string,
): Promise<void> {
  const sql = 'SELECT bytes FROM parallel_crawl.chunks WHERE job = $1 AND parcel = $2 AND seq = $3';
  async function* chunks(): AsyncGenerator<Buffer> {
    for (let seq = 0; seq < file.chunks; seq += 1) {
      const [row] = await database.persist(() => database.rows<{ bytes: Buffer }>(sql, [job, file.name, seq]), signal);
      if (!row) throw new FileReplacedError("part of the job's data is missing from the cluster's database");
      yield row.bytes;
    }
  }
  mkdirSync(dirname(path), { recursive: true });
  await pipeline(chunks, createGunzip({ chunkSize: CHUNK_BYTES }), createWriteStream(path));
}
