import { type ItemBatches, parseItem } from '../../dataset/queries/item-batches.js';
import type { CrawlQuery } from '../../model/crawl-views.js';
import type { ItemAnalysis } from '../../model/item-analysis.js';
import type { Workspace } from '../../model/workspace.js';
import { FieldTallies } from '../../publish/profile/field-tallies.js';
import type { Store } from '../../store/store.js';
import { judgeFields } from './field-findings.js';
import { findCrawl, itemsOf, requiredItems } from './find-crawl.js';

async function profileOf(batches: ItemBatches): Promise<FieldTallies> {
  const profile = new FieldTallies();
  for await (const lines of batches) {
    for (const item of lines.map(parseItem)) if (item) profile.add(item);
  }
  return profile;
}

/** Profiles a crawl's fields, beside those of the last crawl before it that published an item. */
export async function analyzeItems(workspace: Workspace, store: Store, query: CrawlQuery): Promise<ItemAnalysis> {
  const { found, crawls } = await findCrawl(workspace, store, query);
  const profile = await profileOf(requiredItems(found));
  const earlier = crawls
    .slice(crawls.indexOf(found) + 1)
    .find((one) => one.view.crawl.state === 'published' && one.view.crawl.counts?.items && itemsOf(one));
  return {
    ...found.view,
    items: profile.items,
    comparedWith: earlier?.view.crawl ?? null,
    ...judgeFields(profile, earlier ? await profileOf(requiredItems(earlier)) : null),
    truncated: profile.truncated,
  };
}
