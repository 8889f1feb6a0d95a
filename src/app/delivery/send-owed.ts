// Nothing records that a delivery is owed. Each place's position is saved once a batch has arrived, and whatever has
// been published beyond it is owed, so no crash can lose a debt.
import { createHash } from 'node:crypto';
import { join } from 'node:path';
import type { FeedScope, FeedSpider } from '../../dataset/feed/backlog.js';
import { type Delivery, deliveryOf, saveDelivery } from '../../dataset/feed/deliveries.js';
import { feedFolder, openFeed } from '../../dataset/feed/feed-file.js';
import { type FeedNews, updateFeed } from '../../dataset/feed/update-feed.js';
import { explainStorageFault } from '../../errors/storage-fault.js';
import { errorMessage, UserError } from '../../errors/user-error.js';
import { withLock } from '../../machine/file-lock.js';
import type { DeliveryResult } from '../../model/delivery.js';
import {
  BatchFault,
  type Destination,
  type DestinationContext,
  type DestinationSettings,
} from './destinations/destination.js';
import { makeDestination, withoutSecretsOf } from './destinations/make-destination.js';

export interface DeliveredSpider extends FeedSpider {
  readonly destinations: readonly DestinationSettings[];
}

/** Plain data, so that it can cross to another process. */
export interface DeliveryOrder extends FeedScope {
  readonly spiders: readonly DeliveredSpider[];
  /** Everything is owed again. */
  readonly all?: boolean | undefined;
  /** Connect even if nothing is owed, which finds a wrong password or a dropped table. */
  readonly checks?: boolean | undefined;
}

export interface DeliveryReply {
  readonly results: readonly DeliveryResult[];
  readonly notes: readonly string[];
}

type Tally = { readonly spider: string; sent: number; fault: unknown };

/** Once the destination itself has failed, the other spiders only learn whether they owe it something. */
async function sendTo(
  destination: Destination,
  place: string,
  tallies: readonly Tally[],
  { feed }: DestinationContext,
  { all, checks }: DeliveryOrder,
): Promise<void> {
  for (const { spider } of all ? tallies : []) {
    const before = deliveryOf(feed, place, spider);
    saveDelivery(feed, { ...before, position: null, round: before.round + 1 });
  }
  const isOwed = (tally: Tally): boolean => {
    try {
      return destination.nextBatch(deliveryOf(feed, place, tally.spider)) !== null;
    } catch (error) {
      tally.fault = error;
      return false;
    }
  };
  const owing = new Set(tallies.filter(isOwed));
  if (owing.size === 0 && !checks) return;
  try {
    const instance = (await destination.open?.()) ?? null;
    for (const tally of tallies) {
      const stored = deliveryOf(feed, place, tally.spider);
      let delivery: Delivery = stored.instance === instance ? stored : { ...stored, position: null, instance };
      if (delivery === stored && !owing.has(tally)) continue;
      owing.add(tally);
      try {
        for (let batch = destination.nextBatch(delivery); batch; batch = destination.nextBatch(delivery)) {
          tally.sent += await batch.send();
          delivery = { ...delivery, position: batch.position };
          saveDelivery(feed, delivery);
        }
      } catch (error) {
        if (!(error instanceof BatchFault)) throw error;
        tally.fault = error;
      }
      owing.delete(tally);
    }
  } catch (error) {
    if (owing.size === 0) throw error;
    for (const tally of owing) tally.fault = error;
  } finally {
    await destination.close?.();
  }
}

/** Two destinations of one place would share a position, so that each got only what the other had not. */
function claimPlace(owners: Map<string, string>, place: string, name: string, tally: Tally): boolean {
  const key = `${place} ${tally.spider}`;
  const owner = owners.get(key);
  if (owner === undefined) owners.set(key, name);
  else {
    const remedy = 'remove one of them, or give it another path, table or prefix';
    tally.fault = new UserError(`it is the same place as ${owner}, whatever its query, login or headers; ${remedy}`);
  }
  return owner === undefined;
}

async function deliverTo(
  settings: DestinationSettings,
  spiders: readonly FeedSpider[],
  context: DestinationContext,
  order: DeliveryOrder,
  owners: Map<string, string>,
): Promise<DeliveryResult[]> {
  const { workspace, project, feed } = context;
  const tallies: Tally[] = spiders.map(({ name }) => ({ spider: name, sent: 0, fault: null }));
  let destination: Destination | undefined;
  try {
    const made = await makeDestination(settings, context);
    destination = made;
    const news: FeedNews | null = made.readsFeed ? await updateFeed(feed, { workspace, project, spiders }) : null;
    for (const note of news?.notes ?? []) context.note(note);
    for (const tally of tallies) if (news?.faults[tally.spider]) tally.fault = new UserError(news.faults[tally.spider]);
    const place = createHash('sha256').update(made.place).digest('hex').slice(0, 32);
    const own = tallies.filter((tally) => claimPlace(owners, place, settings.name, tally));
    await withLock(join(feedFolder(workspace, project), `${place}.lock`), () =>
      sendTo(made, place, own, context, order),
    );
  } catch (error) {
    for (const tally of tallies) tally.fault ??= error;
  }
  const worded = (thrown: unknown): string => {
    const isOurs = (thrown as Error).name === 'SqliteError';
    const error = isOurs ? explainStorageFault(thrown, feed.name) : thrown;
    const explained = error instanceof UserError || isOurs ? undefined : destination?.explain?.(error);
    return withoutSecretsOf(settings, explained ?? errorMessage(error));
  };
  const shared = { destination: settings.name, unit: destination?.unit ?? 'change' } as const;
  return tallies.map(({ spider, sent, fault }) => ({ ...shared, spider, sent, fault: fault ? worded(fault) : null }));
}

/** Sends each destination what it is owed. A destination's failure is a result, and is not thrown. */
export async function sendOwed(order: DeliveryOrder): Promise<DeliveryReply> {
  const { workspace, project } = order;
  const bySettings = new Map<string, FeedSpider[]>();
  for (const spider of order.spiders) {
    for (const key of spider.destinations.map((settings) => JSON.stringify(settings))) {
      bySettings.set(key, bySettings.get(key) ?? []);
      bySettings.get(key)?.push(spider);
    }
  }
  const feed = openFeed(workspace, project);
  const notes: string[] = [];
  const results: DeliveryResult[] = [];
  const owners = new Map<string, string>();
  try {
    const context = { workspace, project, feed, note: (message: string) => void notes.push(message) };
    for (const [key, spiders] of bySettings)
      results.push(...(await deliverTo(JSON.parse(key), spiders, context, order, owners)));
    return { results, notes };
  } finally {
    feed.close();
  }
}
