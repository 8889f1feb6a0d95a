import { closeSync, mkdirSync, openSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Dataset } from '../../dataset/open-dataset.js';
import type { ItemsProfile } from '../../model/crawl-profile.js';
import { ItemsProfiler } from '../profile/items-profiler.js';

const CHUNK_CHARACTERS = 65_536;

/** Writes a crawl's items as JSON lines, in the order in which their pages were found, and profiles them. */
export function writeItems(dataset: Dataset, crawl: number, path: string): ItemsProfile {
  const profiler = new ItemsProfiler();
  const items = dataset.prepare<[number], string>('SELECT json FROM items WHERE crawl = ? ORDER BY page, id').pluck();
  mkdirSync(dirname(path), { recursive: true });
  const file = openSync(path, 'w');
  try {
    let chunk = '';
    for (const item of items.iterate(crawl)) {
      profiler.add(JSON.parse(item));
      chunk += `${item}\n`;
      if (chunk.length < CHUNK_CHARACTERS) continue;
      writeFileSync(file, chunk);
      chunk = '';
    }
    writeFileSync(file, chunk);
    return profiler.profile;
  } catch (error) {
    // On a full disk, give the space back.
    rmSync(path, { force: true });
    throw error;
  } finally {
    closeSync(file);
  }
}
