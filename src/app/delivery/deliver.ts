import { errorMessage, UserError } from '../../errors/user-error.js';
import type { DeliveryResult } from '../../model/delivery.js';
import type { Workspace } from '../../model/workspace.js';
import { spiderHeads } from '../../store/spider-records.js';
import type { Store } from '../../store/store.js';
import { didYouMean } from '../../text/names.js';
import { readProjectConfig } from '../definitions/project-config.js';
import { syncFiles } from '../definitions/sync-files.js';
import { crawledSpiders, existingProject } from '../inspect/crawled-spiders.js';
import { askDeliverer } from './ask-deliverer.js';
import { bySpider, recordDeliveries } from './delivery-warnings.js';
import { mayDeliver, withDestinations } from './plan-delivery.js';
import type { DeliveredSpider, DeliveryOrder, DeliveryReply } from './send-owed.js';

/** The result for each destination of these spiders when none was heard from. */
export function unfinished(spiders: readonly DeliveredSpider[], fault: string): DeliveryResult[] {
  return spiders.flatMap(({ name: spider, destinations }) =>
    destinations.map(({ name }): DeliveryResult => ({ destination: name, spider, sent: 0, unit: 'change', fault })),
  );
}

/** Rejects only when it is aborted. */
export async function carryOut(order: DeliveryOrder, signal?: AbortSignal): Promise<DeliveryReply> {
  const spiders = order.spiders.filter(({ destinations }) => destinations.length > 0);
  if (spiders.length === 0) return { results: [], notes: [] };
  return askDeliverer<DeliveryReply>({ deliver: { ...order, spiders } }, signal).catch((error) => {
    signal?.throwIfAborted();
    return { results: unfinished(spiders, errorMessage(error)), notes: [] };
  });
}

export interface DeliveryRequest extends Pick<DeliveryOrder, 'all' | 'checks'> {
  /** By default, all that have data. */
  readonly spiders?: readonly string[] | undefined;
  /** One destination's name. */
  readonly to?: string | undefined;
  readonly signal?: AbortSignal | undefined;
}

/** Sends what is owed outside a run, and brings the spiders' `delivery` warnings up to date. */
export async function deliverOwed(
  workspace: Workspace,
  store: Store,
  project: string,
  { spiders: names, to, all, checks, signal }: DeliveryRequest = {},
): Promise<DeliveryReply> {
  const { config } = await readProjectConfig(workspace, project);
  await syncFiles(workspace, store, project);
  if (!mayDeliver(workspace, store, project, config)) return { results: [], notes: [] };
  const wanted = names ?? crawledSpiders(workspace, project);
  const spiders = withDestinations(workspace, store, project, config, wanted).map((spider) => ({
    ...spider,
    destinations: spider.destinations.filter(({ name }) => name === (to ?? name)),
  }));
  const reply = await carryOut({ workspace, project, spiders, all, checks }, signal);
  store.writeTransaction(() => recordDeliveries(store, project, bySpider(wanted, reply.results, to === undefined)));
  return reply;
}

/** For `crawlctl deliver`, which also says when there is nowhere to send to. */
export async function deliverOnRequest(
  workspace: Workspace,
  store: Store,
  typed: string,
  { to, all }: Pick<DeliveryRequest, 'to' | 'all'>,
): Promise<DeliveryReply & { readonly project: string }> {
  const project = await existingProject(workspace, store, typed);
  const reply = await deliverOwed(workspace, store, project, { to, all, checks: true });
  if (reply.results.length > 0) return { project, ...reply };
  const { config } = await readProjectConfig(workspace, project);
  const spiders = [...crawledSpiders(workspace, project), ...spiderHeads(store, project).map(({ name }) => name)];
  const ofSpiders = withDestinations(workspace, store, project, config, spiders).flatMap((one) => one.destinations);
  const known = [...new Set([...(config.deliver ?? []), ...ofSpiders].map(({ name }) => name))];
  if (known.length === 0)
    throw new UserError(`project ${project} has no destination; add "deliver" to its project.json`);
  if (to === undefined || known.includes(to)) return { project, ...reply };
  const remedy = didYouMean(to, known) ?? `it has ${known.join(', ')}`;
  throw new UserError(`--to: project ${project} has no destination ${JSON.stringify(to)}; ${remedy}`);
}
