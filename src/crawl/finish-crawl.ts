// What a built-in crawl asks of publishing, and tells its log. The crawler does this, or the submitter for a worker.

import { join, relative } from 'node:path';
import type { RecordSettings } from '../dataset/record/records.js';
import { cleansUrls } from '../extract/links/clean-url.js';
import type { CrawlCounts } from '../model/crawl-counts.js';
import type { CrawlOrder, CrawlResult } from '../model/crawl-messages.js';
import type { Definition } from '../model/definition.js';
import { signInRemedy } from '../model/login.js';
import { spiderDataDir } from '../model/workspace.js';
import type { publish } from '../publish/publish.js';
import type { SpiderPlace } from '../publish/request.js';
import { counted } from '../text/wording.js';
import { definitionHash, RECENT_MS } from './checkpoint-plan.js';
import { describeChanges, describeCounts } from './crawl-log.js';

export interface CrawlJob {
  readonly order: CrawlOrder;
  readonly publish: typeof publish;
  say(line: string): void;
}

export function crawlFolderOf({ workspace, project, definition, limit, workerFolder }: CrawlOrder): string {
  const spiderFolder = spiderDataDir(workspace, project, definition.name);
  return workerFolder ?? (limit === null ? spiderFolder : join(spiderFolder, 'trial'));
}

function placeOf(order: CrawlOrder): SpiderPlace & { readonly run: string } {
  return { project: order.project, spider: order.definition.name, folder: crawlFolderOf(order), run: order.run };
}

export function recordSettingsOf(definition: Definition): RecordSettings {
  return { incremental: definition.settings?.DELTAFETCH_ENABLED === true, cleansUrls: cleansUrls(definition) };
}

/** Null unless an earlier attempt has published this run's crawl. */
export async function earlierResult(job: CrawlJob): Promise<CrawlResult | null> {
  const { order } = job;
  const recent = { definitionHash: definitionHash(order.definition), savedSince: Date.now() - RECENT_MS };
  const result = await job.publish({
    from: 'interrupted',
    ...placeOf(order),
    adopts: order.fresh ? undefined : recent,
    record: recordSettingsOf(order.definition),
  });
  if (result) tell(job, 'already published', result);
  return result;
}

export async function finishCrawl(job: CrawlJob, counts: CrawlCounts): Promise<CrawlResult> {
  const { order } = job;
  const { safetyChecks: limits = {} } = order.definition;
  const kind = { trial: order.limit !== null, ...recordSettingsOf(order.definition) };
  const result = await job.publish({ from: 'checkpoint', ...placeOf(order), ...kind, limits, counts });
  const carried = result.counts.items - counts.items;
  if (carried > 0) job.say(`${carried} of the items come from the crawl that was held`);
  if (carried < 0) {
    const see = `crawlctl inspect ${order.project} ${order.definition.name}`;
    job.say(`left out ${counted(-carried, 'item')} as junk or copies; see ${see}`);
  }
  tell(job, result.failure ? 'held' : 'finished', result);
  return withLoginRemedy(result, order.definition);
}

/** A site that turns a signed-in spider away, or shows it nothing, has most likely ended its login. */
function withLoginRemedy(result: CrawlResult, { settings: { SESSION } = {} }: Definition): CrawlResult {
  const { failure } = result;
  if (SESSION === undefined || !failure || !['blocked', 'empty', 'unreachable'].includes(failure.reason)) return result;
  if (result.counts.pages === 0) return result;
  return {
    ...result,
    failure: { ...failure, detail: `${failure.detail}. If its login has expired, ${signInRemedy(SESSION)}` },
  };
}

function tell({ order, say }: CrawlJob, what: string, { counts, output, changes }: CrawlResult): void {
  if (output === null) return;
  const where = relative(order.workspace.home, output);
  say(`${what}: ${describeCounts(counts)} in ${where}${changes ? ` (${describeChanges(changes)})` : ''}`);
}
