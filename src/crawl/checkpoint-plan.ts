import { createHash } from 'node:crypto';
import type { Crawl } from '../dataset/crawls.js';
import type { Definition } from '../model/definition.js';
import { DAY_MS, HOUR_MS } from '../model/units.js';

export const CHECKPOINT_LIFE_MS: number = 7 * DAY_MS;
/** For this long after a crawl was last saved, the site can be taken to be as it was. */
export const RECENT_MS: number = HOUR_MS;

/** Settings that say how to crawl, not what. */
const PACE_SETTING =
  /^(MAX_PAGES_PER_SECOND|(RANDOMIZE_)?DOWNLOAD_DELAY|CONCURRENT_REQUESTS\w*|AUTOTHROTTLE_\w+|MAX_CRAWL_DELAY|RATE_LIMIT_BY|DOWNLOAD_TIMEOUT|RETRY_TIMES|ARCHIVE_KEEP)$/;

export type CheckpointPlan =
  | { readonly action: 'begin'; readonly discarded: string | null }
  | { readonly action: 'resume'; readonly crawl: Crawl; readonly rereadStartUrls: boolean };

/** Changes when the pages or items of a crawl might. */
export function definitionHash(definition: Definition): string {
  const { name, allowed_domains, start_urls, rules, callbacks, exclusionPatterns = [] } = definition;
  const sections = definition.sections?.map(({ schedule: _when, ...section }) => section);
  const settings = Object.entries(definition.settings ?? {})
    .filter(([key]) => !PACE_SETTING.test(key))
    .sort(([left], [right]) => (left < right ? -1 : 1));
  const essence = [name, allowed_domains, start_urls, rules, sections, callbacks, settings, ...exclusionPatterns];
  if (definition.preset) essence.push(definition.preset);
  return createHash('sha256').update(JSON.stringify(essence)).digest('hex');
}

export function planStart(latest: Crawl | null, hash: string, fresh: boolean, now: number): CheckpointPlan {
  if (latest?.state !== 'crawling') return { action: 'begin', discarded: null };
  if (latest.archivedSince !== null) return { action: 'begin', discarded: 'it is that of a replay' };
  if (fresh) return { action: 'begin', discarded: 'a fresh start was asked for' };
  if (latest.definitionHash !== hash) return { action: 'begin', discarded: 'the definition changed' };
  if (now - latest.savedAt > CHECKPOINT_LIFE_MS) return { action: 'begin', discarded: 'it is over seven days old' };
  return { action: 'resume', crawl: latest, rereadStartUrls: now - latest.savedAt > RECENT_MS };
}
