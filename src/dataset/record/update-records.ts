import type { Dataset } from '../open-dataset.js';
import { cleanMemory } from './clean-memory.js';
import { recordEarlierFiles } from './earlier-files.js';
import type { RecordSettings } from './records.js';

/** Takes in all that has happened to a spider outside its crawls. The caller must have the spider to itself. */
export async function updateRecords(dataset: Dataset, folder: string, settings: RecordSettings): Promise<void> {
  cleanMemory(dataset, settings.cleansUrls);
  await recordEarlierFiles(dataset, folder, settings);
}
