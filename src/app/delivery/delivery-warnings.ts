import type { DeliveryResult } from '../../model/delivery.js';
import type { OwedDelivery } from '../../model/run-views.js';
import type { Warning } from '../../model/warnings.js';
import { spiderHealthOf, spidersWarnedBy } from '../../store/health-records.js';
import type { Store } from '../../store/store.js';
import { amendHealth } from '../run/record/late-warnings.js';

/** One spider's latest results. `isWhole` says that they are of all its destinations. */
export interface SpiderDeliveries {
  readonly results: readonly DeliveryResult[];
  readonly isWhole: boolean;
}

export const stillOwed = (destination: string): string => `delivery to ${destination} is still owed: `;

const OWED = /^delivery to (.+?) is still owed: (.*); the next run sends it, /s;

/** What the last tries left owed, by destination and cause. It reads the warnings, and so opens no feed or destination. */
export function owedDeliveriesIn(store: Store, project: string): OwedDelivery[] {
  const groups = new Map<string, OwedDelivery & { spiders: string[] }>();
  for (const { spider, warnings } of spidersWarnedBy(store, project, 'delivery')) {
    for (const { check, message } of warnings) {
      const [key, destination = '', cause = ''] = (check === 'delivery' && OWED.exec(message)) || [];
      if (key === undefined) continue;
      if (!groups.has(key)) groups.set(key, { destination, spiders: [], cause });
      groups.get(key)?.spiders.push(spider);
    }
  }
  return [...groups.values()];
}

export function withDeliveries(warnings: readonly Warning[], project: string, tried: SpiderDeliveries): Warning[] {
  const isOutdated = ({ check, message }: Warning): boolean =>
    check === 'delivery' &&
    (tried.isWhole || tried.results.some(({ destination }) => message.startsWith(stillOwed(destination))));
  const owed = tried.results.flatMap(({ destination, fault }): Warning[] => {
    const remedy = `the next run sends it, or crawlctl deliver ${project}`;
    return fault === null ? [] : [{ check: 'delivery', message: `${stillOwed(destination)}${fault}; ${remedy}` }];
  });
  return [...warnings.filter((warning) => !isOutdated(warning)), ...owed];
}

export function bySpider(
  spiders: readonly string[],
  results: readonly DeliveryResult[],
  isWhole: boolean,
): Map<string, SpiderDeliveries> {
  const tried = new Map(spiders.map((spider) => [spider, { results: [] as DeliveryResult[], isWhole }]));
  for (const result of results) tried.get(result.spider)?.results.push(result);
  return tried;
}

/** Call inside a transaction. */
export function recordDeliveries(store: Store, project: string, tried: ReadonlyMap<string, SpiderDeliveries>): void {
  for (const [spider, own] of tried) {
    const health = spiderHealthOf(store, project, spider);
    if (health) amendHealth(store, health, 'delivery', withDeliveries(health.warnings, project, own));
  }
}
