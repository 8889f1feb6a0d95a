import { createReadStream, existsSync } from 'node:fs';
import { join } from 'node:path';
import { pipeline, Readable } from 'node:stream';
import { createGzip } from 'node:zlib';
import { S3Client, type S3ClientConfig } from '@aws-sdk/client-s3';
import { Upload } from '@aws-sdk/lib-storage';
import { parquetChunks } from '../../../dataset/parquet/parquet-chunks.js';
import { itemsInFile } from '../../../dataset/queries/item-batches.js';
import { publishedAfter } from '../../../dataset/queries/published-crawls.js';
import { readDataset } from '../../../dataset/queries/read-dataset.js';
import { explainStorageFault } from '../../../errors/storage-fault.js';
import { errorCode, errorMessage, UserError } from '../../../errors/user-error.js';
import { MB } from '../../../model/units.js';
import { spiderDataDir, workspacePath } from '../../../model/workspace.js';
import { BatchFault, type Destination, type DestinationContext, type DestinationSettings } from './destination.js';

/** An object has at most 10,000 parts. */
const PARTS = { partSize: 8 * MB, queueSize: 1 };
const KEYS = 'AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or S3_ACCESS_KEY and S3_SECRET_KEY';
const REMEDIES: Readonly<Record<string, string>> = {
  NoSuchBucket: 'create the bucket, or correct its name',
  InvalidBucketName: 'correct the name after s3://',
  InvalidAccessKeyId: `correct ${KEYS}`,
  SignatureDoesNotMatch: `correct ${KEYS}`,
  CredentialsProviderError: `set ${KEYS}`,
  AccessDenied: 'allow this key s3:PutObject on the bucket',
  AuthorizationHeaderMalformed: "set AWS_REGION to the bucket's region",
  RequestTimeTooSkewed: "set this machine's clock",
};

/** AWS's variables or ScrapAI's, and never the keys of one with the endpoint that belongs to the other's. */
export function accessTo(
  settings: DestinationSettings,
  env: NodeJS.ProcessEnv,
): S3ClientConfig & { endpoint?: string } {
  const hasOwnKeys = Boolean(env.S3_ACCESS_KEY || env.S3_SECRET_KEY);
  const isAws = !settings.scrapai && (!hasOwnKeys || Boolean(env.AWS_ACCESS_KEY_ID || env.AWS_PROFILE));
  const names = isAws ? ['AWS_ACCESS_KEY_ID', 'AWS_SECRET_ACCESS_KEY'] : ['S3_ACCESS_KEY', 'S3_SECRET_KEY'];
  const [accessKeyId, secretAccessKey] = names.map((name) => env[name]?.trim());
  if (!accessKeyId !== !secretAccessKey) throw new UserError(`only one of ${names.join(' and ')} is set; set both`);
  const endpoints = [
    settings.endpoint,
    ...(isAws ? [] : [env.S3_ENDPOINT]),
    ...[env.AWS_ENDPOINT_URL_S3, env.AWS_ENDPOINT_URL],
    ...(hasOwnKeys ? [] : [env.S3_ENDPOINT]),
  ];
  const endpoint = endpoints.find(Boolean)?.trim();
  if (endpoint !== undefined && !(/^https?:\/\//i.test(endpoint) && URL.canParse(endpoint))) {
    throw new UserError('the S3 endpoint is not a web address; start it with https:// or http://');
  }
  const sessionToken = (isAws && env.AWS_SESSION_TOKEN) || undefined;
  return {
    region: (!isAws && env.S3_REGION) || env.AWS_REGION || env.AWS_DEFAULT_REGION || 'us-east-1',
    ...(accessKeyId && secretAccessKey && { credentials: { accessKeyId, secretAccessKey, sessionToken } }),
    ...(endpoint === undefined ? { followRegionRedirects: true } : { endpoint, forcePathStyle: true }),
  };
}

/** `2030-01-31/crawl_020000.jsonl` as ScrapAI files it, with the time added, since a spider may run twice a day. */
function scrapaiName(file: string): string {
  return file.replace(/^(\d+)-(\d+)-(\d+)\/crawl/, 'crawls/crawl_$3$2$1');
}

/** One object for each published crawl. Its key comes from the file's name, so sending it again doubles nothing. */
export function s3Destination(settings: DestinationSettings, context: DestinationContext): Destination {
  const { workspace, project } = context;
  const [Bucket = '', ...prefix] = settings.to.slice('s3://'.length).split('/').filter(Boolean);
  const isParquet = settings.format === 'parquet';
  const access = accessTo(settings, process.env);
  const client = new S3Client({
    ...access,
    defaultsMode: 'standard',
    // Many compatible stores refuse the newer checksums. The signature covers each part's digest anyway.
    requestChecksumCalculation: 'WHEN_REQUIRED',
    requestHandler: { connectionTimeout: 10_000, socketTimeout: 120_000 },
  });

  async function upload(spider: string, file: string, path: string): Promise<number> {
    if (!existsSync(path)) {
      context.note(`${workspacePath(workspace, path)} was deleted before it had gone to ${settings.name}`);
      return 0;
    }
    const name = (settings.scrapai ? scrapaiName(file) : file).replace(/jsonl$/, isParquet ? 'parquet' : 'jsonl.gz');
    const Body = isParquet
      ? Readable.from(
          parquetChunks(() => itemsInFile(path)),
          { highWaterMark: 1 },
        )
      : pipeline(createReadStream(path), createGzip(), () => {});
    const ContentType = isParquet ? 'application/vnd.apache.parquet' : 'application/gzip';
    const params = { Bucket, Key: [...prefix, project, spider, name].join('/'), Body, ContentType };
    let unreadable: unknown;
    Body.once('error', (error: unknown) => {
      if (errorCode(error) !== 'ABORT_ERR') unreadable = error;
    });
    try {
      await new Upload({ client, params, ...PARTS }).done();
      return 1;
    } catch (error) {
      throw error === unreadable ? new BatchFault(errorMessage(explainStorageFault(error, path))) : error;
    } finally {
      Body.destroy();
    }
  }

  return {
    place: JSON.stringify([access.endpoint?.replace(/\/$/, ''), Bucket, prefix, isParquet, settings.scrapai]),
    unit: 'object',
    readsFeed: false,
    nextBatch({ spider, position }) {
      const folder = spiderDataDir(workspace, project, spider);
      const crawls = readDataset(folder, (dataset) => publishedAfter(folder, dataset, position));
      const file = (crawls ?? publishedAfter(folder, null, position))[0]?.file;
      return file === undefined ? null : { position: file, send: () => upload(spider, file, join(folder, file)) };
    },
    close: async () => client.destroy(),
    explain(error) {
      const cause = errorMessage(error).split('\n', 1)[0]?.replace(/\.$/, '') || errorCode(error);
      return `${cause}; ${REMEDIES[(error as Error).name] ?? 'check the endpoint, and that the store is up'}`;
    },
  };
}
