import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { sweepJunk } from '../../dataset/junk.js';
import { openDataset } from '../../dataset/open-dataset.js';
import { sitePreviewIn } from '../../dataset/queries/site-preview.js';
import { UserError } from '../../errors/user-error.js';
import type { PreviewOrder, SitePreview } from '../../model/site-preview.js';
import { runOrder } from '../run-order.js';
import type { SupervisorLink } from '../supervisor-link.js';

const MOST_REQUESTS = 40;
const LONGEST_MS = 60_000;
const FIRST_CRAWL = 1;

/** Runs the start of a real crawl in a folder of its own, and says what it found. */
export async function previewSite(
  { workspace, project, definition }: PreviewOrder,
  signal: AbortSignal,
): Promise<SitePreview> {
  const workerFolder = mkdtempSync(join(tmpdir(), 'parallel-crawl-preview-'));
  const stopping = new AbortController();
  setTimeout(() => stopping.abort(), LONGEST_MS).unref();
  signal.addEventListener('abort', () => stopping.abort());
  const ignore = (): void => {};
  const link: SupervisorLink = { stop: stopping.signal, onControl: ignore, report: ignore, say: ignore, warn: ignore };
  const settings = { ...definition.settings, CLOSESPIDER_PAGECOUNT: MOST_REQUESTS, RETRY_TIMES: 0 };
  const order = { workspace, project, run: 'preview', fresh: true, limit: null, workerFolder };
  try {
    const result = await runOrder({ ...order, definition: { ...definition, settings } }, link);
    if (result?.failure && result.counts.pages === 0) throw new UserError(result.failure.detail);
    const dataset = openDataset(workerFolder);
    try {
      sweepJunk(dataset, FIRST_CRAWL, true);
      return sitePreviewIn(dataset);
    } finally {
      dataset.close();
    }
  } finally {
    rmSync(workerFolder, { recursive: true, force: true });
  }
}
