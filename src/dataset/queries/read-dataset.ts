import { explainStorageFault } from '../../errors/storage-fault.js';
import { type Dataset, datasetFile, openForReading } from '../open-dataset.js';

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
