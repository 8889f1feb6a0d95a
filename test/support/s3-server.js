// In JavaScript, because the benchmarks use it too.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { CreateBucketCommand, GetObjectCommand, ListObjectsV2Command, S3Client } from '@aws-sdk/client-s3';
import { execa } from 'execa';
import { freePort } from './postgres-server.js';

process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED = 'true';

const credentials = { accessKeyId: 'test-access-key', secretAccessKey: 'test-secret-key' };
const START_TRIES = 600;

/** A throwaway MinIO on loopback, with the bucket `lake`. It calls nobody. Call `remove` when done. */
export async function startS3() {
  const folder = mkdtempSync(join(tmpdir(), 'parallel-crawl-s3-'));
  const address = `127.0.0.1:${await freePort()}`;
  const endpoint = `http://${address}`;
  const client = new S3Client({
    endpoint,
    credentials,
    region: 'us-east-1',
    forcePathStyle: true,
    defaultsMode: 'standard',
  });
  const env = {
    PATH: process.env.PATH,
    HOME: folder,
    MINIO_ROOT_USER: credentials.accessKeyId,
    MINIO_ROOT_PASSWORD: credentials.secretAccessKey,
    MINIO_UPDATE: 'off',
    MINIO_CALLHOME_ENABLE: 'off',
    MINIO_BROWSER: 'off',
  };
  const Bucket = 'lake';
  let child;

  const server = {
    endpoint,
    ...credentials,
    /** For our commands. With these, the SDK looks for neither credentials nor an endpoint elsewhere. */
    env: {
      AWS_ENDPOINT_URL: endpoint,
      AWS_ACCESS_KEY_ID: credentials.accessKeyId,
      AWS_SECRET_ACCESS_KEY: credentials.secretAccessKey,
      AWS_EC2_METADATA_DISABLED: 'true',
    },
    async start() {
      const args = [
        'server',
        '--quiet',
        '--address',
        address,
        '--certs-dir',
        join(folder, 'certs'),
        join(folder, 'data'),
      ];
      child = execa('minio', args, { env, extendEnv: false, reject: false, stdin: 'ignore' });
      for (let tries = 0; tries < START_TRIES && child.exitCode === null; tries += 1) {
        const answer = await fetch(`${endpoint}/minio/health/cluster`, { method: 'HEAD' }).catch(() => null);
        if (answer?.ok) return;
        await sleep(50);
      }
      throw new Error(`MinIO did not start: ${(await server.stop()).stderr}`);
    },
    /** A crash. */
    stop() {
      child.kill('SIGKILL');
      return child;
    },
    /** The bytes of each object, by key. */
    async objects(Prefix) {
      const { Contents = [] } = await client.send(new ListObjectsV2Command({ Bucket, Prefix }));
      const objects = {};
      for (const { Key } of Contents) {
        const { Body } = await client.send(new GetObjectCommand({ Bucket, Key }));
        objects[Key] = Buffer.from(await Body.transformToByteArray());
      }
      return objects;
    },
    async remove() {
      client.destroy();
      await server.stop();
      rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
    },
  };
  await server.start();
  await client.send(new CreateBucketCommand({ Bucket }));
  return server;
}
