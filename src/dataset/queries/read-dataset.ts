import { existsSync } from 'node:fs';
import Database from 'better-sqlite3';
import { explainStorageFault } from '../../model/storage-fault.js';
import { UserError } from '../../model/user-error.js';
import { type Dataset, datasetFile } from '../open-dataset.js';
import { MIGRATIONS } from '../schema.js';

/** Null when the folder has no dataset, or a crawler is only just creating it. The caller closes it. */
export function openForReading(folder: string): Dataset | null {
  const file = datasetFile(folder);
  if (!existsSync(file)) return null;
  let dataset: Dataset | undefined;
  try {
    dataset = new Database(file, { readonly: true, fileMustExist: true });
    const version = dataset.pragma('user_version', { simple: true }) as number;
    if (version > MIGRATIONS.length) {
      throw new UserError(`${file} was written by a newer parallel-crawl; upgrade to use it`);
    }
    if (version > 0) return dataset;
    dataset.close();
    return null;
  } catch (error) {
    dataset?.close();
    throw explainStorageFault(error, file);
  }
}

/** `read` sees one moment of a crawl that may be running. */
export function readDataset<Result>(folder: string, read: (dataset: Dataset) => Result): Result | null {
  const dataset = openForReading(folder);
  try {
    return dataset ? dataset.transaction(read)(dataset) : null;
  } catch (error) {
    throw explainStorageFault(error, datasetFile(folder));
  } finally {
    dataset?.close();
  }
}
