import { closeSync, mkdirSync, openSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Dataset } from '../../dataset/open-dataset.js';

const CHUNK_CHARACTERS = 65_536;

/** Writes a crawl's items as JSON lines, in the order in which their pages were found. */
export function writeItems(dataset: Dataset, crawl: number, path: string): void {
  const items = dataset.prepare<[number], string>('SELECT json FROM items WHERE crawl = ? ORDER BY page, id').pluck();
  mkdirSync(dirname(path), { recursive: true });
  const file = openSync(path, 'w');
  try {
    let chunk = '';
    for (const item of items.iterate(crawl)) {
      chunk += `${item}\n`;
      if (chunk.length < CHUNK_CHARACTERS) continue;
      writeFileSync(file, chunk);
      chunk = '';
    }
    writeFileSync(file, chunk);
  } catch (error) {
    // On a full disk, give the space back.
    rmSync(path, { force: true });
    throw error;
  } finally {
    closeSync(file);
  }
}
