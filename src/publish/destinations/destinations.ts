import { replaceLatest } from './latest-file.js';

/** Takes a crawl's dated file to its readers. After a kill it is called again with the same file. */
export type Destination = (folder: string, file: string) => Promise<void>;

/** A crawl counts as published once each of these has it. */
export const DESTINATIONS: readonly Destination[] = [replaceLatest];
