import { rmSync } from 'node:fs';
import type { Dataset } from '../open-dataset.js';
import { cleanMemory } from './clean-memory.js';
import { recordEarlierFiles } from './earlier-files.js';
import type { RecordSettings } from './records.js';
import { finishedLogs } from './recrawl-log.js';
import { RecrawlTaker } from './take-recrawl.js';

/**
 * Takes in all that has happened to a spider outside its crawls. The caller must have the spider to itself.
 * Returns how many pages a recrawl found missing, and too many of them to be believed gone.
 */
export async function updateRecords(dataset: Dataset, folder: string, settings: RecordSettings): Promise<number> {
  cleanMemory(dataset, settings.cleansUrls);
  await recordEarlierFiles(dataset, folder, settings);
  let doubted = 0;
  for (const log of finishedLogs(folder)) {
    doubted += await new RecrawlTaker(dataset).take(log);
    rmSync(log);
  }
  return doubted;
}
