import { createHash } from 'node:crypto';
import Database from 'better-sqlite3';
import { type ItemBatches, itemsInFile, parseItem } from './item-batches.js';

function keyOf(line: string): Buffer {
  const item = parseItem(line);
  const identity = typeof item?.url === 'string' ? item.url : JSON.stringify({ ...item, scraped_at: undefined });
  return createHash('sha256').update(identity).digest().subarray(0, 16);
}

/** Each URL's items from the first of the files that has any. An item without a `url` goes by its content. */
export async function* distinctItems(files: readonly string[], withdrawn: readonly string[] = []): ItemBatches {
  // A database without a name spills to a temporary file, which SQLite removes.
  const seen = new Database('');
  try {
    seen.exec('PRAGMA journal_mode = OFF; CREATE TABLE seen (key BLOB PRIMARY KEY, file INTEGER) WITHOUT ROWID; BEGIN');
    const claim = seen.prepare(
      'INSERT INTO seen VALUES (?, ?) ON CONFLICT DO UPDATE SET file = file WHERE file = excluded.file',
    );
    for (const url of withdrawn) claim.run(keyOf(JSON.stringify({ url })), -1);
    for (const [index, file] of files.entries()) {
      for await (const lines of itemsInFile(file)) yield lines.filter((line) => claim.run(keyOf(line), index).changes);
    }
  } finally {
    seen.close();
  }
}
