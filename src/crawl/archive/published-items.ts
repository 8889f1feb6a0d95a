import { createHash } from 'node:crypto';
import { distinctItems } from '../../dataset/queries/distinct-items.js';
import { parseItem } from '../../dataset/queries/item-batches.js';
import { publishedFiles } from '../../dataset/queries/published-files.js';
import { openSqlite } from '../../machine/sqlite-driver.js';

function digestOf(line: string): Buffer {
  const fields = Object.entries(parseItem(line) ?? {}).filter(([name]) => name !== 'scraped_at');
  fields.sort(([one], [other]) => (one < other ? -1 : 1));
  return createHash('sha256').update(JSON.stringify(fields)).digest().subarray(0, 16);
}

/**
 * A spider's published items, field for field. A record's fingerprint overlooks an article's author, dates and tags
 * on purpose, and those may be the very fields that have been mended.
 */
export class PublishedItems {
  // A database without a name spills to a temporary file, which SQLite removes.
  readonly #digests = openSqlite('').exec(
    'PRAGMA journal_mode = OFF; CREATE TABLE items (digest BLOB PRIMARY KEY) WITHOUT ROWID; BEGIN',
  );
  readonly #find = this.#digests.prepare('SELECT 1 FROM items WHERE digest = ?');

  async load(spiderFolder: string): Promise<void> {
    const add = this.#digests.prepare('INSERT OR IGNORE INTO items VALUES (?)');
    for await (const lines of distinctItems(spiderFolder, publishedFiles(spiderFolder)))
      for (const line of lines) add.run(digestOf(line));
  }

  hasAll(lines: readonly string[]): boolean {
    return lines.every((line) => this.#find.get(digestOf(line)) !== undefined);
  }

  close(): void {
    this.#digests.close();
  }
}
