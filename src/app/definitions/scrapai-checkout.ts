import { accessSync, constants, statSync } from 'node:fs';
import { join } from 'node:path';

export const SCRAPAI_COMMAND = './scrapai crawl {} --project {project}';

export function isScrapaiCheckout(folder: string): boolean {
  try {
    accessSync(join(folder, 'scrapai'), constants.X_OK);
    return statSync(join(folder, 'scrapai')).isFile();
  } catch {
    return false;
  }
}
