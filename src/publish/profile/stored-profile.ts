import type { CrawlProfile } from '../../model/crawl-profile.js';

const MOST_FIELDS = 100;
const LEAST_FILL = 0.05;

/** Without the rare fields and the examples, which no later comparison needs. */
export function storedProfile(profile: CrawlProfile): CrawlProfile {
  const { items } = profile;
  const fields = Object.entries(items?.fields ?? {})
    .filter(([, { filled, of }]) => filled >= of * LEAST_FILL)
    .sort(([, one], [, other]) => other.filled - one.filled)
    .slice(0, MOST_FIELDS);
  const kept = { ...profile, items: items && { ...items, fields: Object.fromEntries(fields) } };
  const isExample = (key: string, value: unknown): boolean =>
    typeof value === 'string' && key !== 'definitionHash' && key !== 'finishReason';
  return JSON.parse(JSON.stringify(kept, (key, value) => (isExample(key, value) ? undefined : value)));
}
