import { healthySite } from './healthy-sites.js';

/** Takes healthy sites through the product's profiler and checks, and yields each night's findings. */
export function* healthyNights({ ItemsProfiler, runChecks, storedProfile }, { seeds, nights, largest }) {
  for (const seed of seeds) {
    const { name, crawlOn } = healthySite(seed, largest);
    const history = [];
    for (let night = 0; night < nights; night += 1) {
      const { items, failed, missing, listings, known, incremental = false } = crawlOn(night);
      const profiler = new ItemsProfiler();
      for (const item of items) profiler.add(item);
      const read = items.length + listings;
      const counts = { pages: read + failed + missing, items: items.length, succeeded: read, refused: 0 };
      const none = { count: 0 };
      const crawl = {
        counts: { ...counts, failed: failed + missing, incremental: incremental && night > 0 },
        definitionHash: 'same',
        items: profiler.profile,
        pages: {
          ...{ read, withItems: items.length, known, refused: none, junk: none, blank: none },
          ...{ failed: { count: failed }, missing: { count: missing } },
        },
      };
      const findings = runChecks({ crawl, incremental, limits: {}, history });
      // Nobody accepts a false alarm here, so one that lasts counts on every night.
      history.unshift({ profile: storedProfile(crawl), findings, accepted: false });
      yield { name, night, findings };
    }
  }
}
