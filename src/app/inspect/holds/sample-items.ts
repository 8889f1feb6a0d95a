import { stat } from 'node:fs/promises';
import { quoteLongIntegers } from '../../../dataset/exact-json.js';
import { parseItem } from '../../../dataset/queries/item-batches.js';
import { linesOfFile } from '../../../dataset/queries/item-pages.js';
import { MB } from '../../../model/units.js';
import type { Item } from '../../../publish/evidence/faulty-fields.js';

const WINDOWS = 64;
const WINDOW_BYTES = 16_384;
/** A window ends with a whole line, however long that is. */
const MOST_BYTES = 16 * MB;

/** All the items of a file of up to 1 MB. Of a larger one, those in windows that are spread evenly over it. */
export async function sampleItems(file: string): Promise<Item[]> {
  const { size } = await stat(file);
  const stride = Math.max(WINDOW_BYTES, Math.ceil(size / WINDOWS));
  const items: Item[] = [];
  // Where the last whole line ended, and how much has been read.
  let [reached, bytes] = [0, 0];
  for (let window = 0; window < size && reached < size && bytes < MOST_BYTES; window += stride) {
    if (reached >= window + WINDOW_BYTES) continue;
    const start = Math.max(window, reached);
    let isWhole = start === reached;
    for await (const [line, next] of linesOfFile(file).after(start)) {
      const item = isWhole ? parseItem(quoteLongIntegers(line)) : null;
      if (item) items.push(item);
      reached = next;
      if (isWhole && next >= window + WINDOW_BYTES) break;
      isWhole = true;
    }
    bytes += reached - start;
  }
  return items;
}
