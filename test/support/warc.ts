import { createReadStream, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { WARCParser } from 'warcio';

/** Every record of an archive's folder, as another program reads them. */
export async function warcRecords(folder: string) {
  const records = [];
  for (const name of readdirSync(folder)
    .filter((file) => file.endsWith('.warc.gz'))
    .sort()) {
    for await (const record of new WARCParser(createReadStream(join(folder, name)))) {
      const { warcType: type, warcTargetURI: url, httpHeaders } = record;
      const field = (key: string) => record.warcHeader(key);
      records.push({ type, url, field, status: httpHeaders?.statusCode, text: await record.contentText() });
    }
  }
  return records;
}
