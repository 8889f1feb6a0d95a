import type { CrawlProfile, Finding } from '../../model/crawl-profile.js';

export const MOST_FIELDS = 100;
const LEAST_FILL = 0.05;

/** Without the rare fields and the examples, which no later comparison needs. A field with a finding stays. */
export function storedProfile(profile: CrawlProfile, findings: readonly Finding[] = []): CrawlProfile {
  const { items } = profile;
  const all = Object.entries(items?.fields ?? {});
  const named = all.filter(([name]) => findings.some(({ field }) => field === name));
  const fields = all
    .filter(([, { filled, of }]) => filled >= of * LEAST_FILL)
    .sort(([, one], [, other]) => other.filled - one.filled)
    .slice(0, MOST_FIELDS);
  const kept = { ...profile, items: items && { ...items, fields: Object.fromEntries([...fields, ...named]) } };
  const isExample = (key: string, value: unknown): boolean =>
    typeof value === 'string' && key !== 'definitionHash' && key !== 'finishReason';
  return JSON.parse(JSON.stringify(kept, (key, value) => (isExample(key, value) ? undefined : value)));
}
