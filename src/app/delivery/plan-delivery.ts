import type { ProjectConfig } from '../../model/project.js';
import type { Workspace } from '../../model/workspace.js';
import { hasStart } from '../../spiders/unsupported.js';
import { hasWarningsOf } from '../../store/health-records.js';
import { anyDefinitionHas, lastValidDefinition } from '../../store/spider-records.js';
import type { Store } from '../../store/store.js';
import { isScrapaiCheckout } from '../definitions/scrapai-checkout.js';
import type { DestinationSettings } from './destinations/destination.js';
import type { DeliveredSpider } from './send-owed.js';

const SCRAPAI_VARIABLES = ['S3_ACCESS_KEY', 'S3_SECRET_KEY', 'S3_ENDPOINT', 'S3_BUCKET'];
// biome-ignore lint/suspicious/noTemplateCurlyInString: this is how a variable is written
const SCRAPAI_UPLOAD: DestinationSettings = { name: 'scrapai', to: 's3://${S3_BUCKET}', scrapai: true };

/** Each list adds to those before it, and replaces a destination of the same name. An empty one drops them. */
function merged(lists: readonly (readonly DestinationSettings[] | undefined)[]): DestinationSettings[] {
  const byName = new Map<string, DestinationSettings>();
  for (const list of lists) {
    if (list?.length === 0) byName.clear();
    for (const destination of list ?? []) byName.set(destination.name, destination);
  }
  return [...byName.values()];
}

/** What ScrapAI crawls itself, it uploads itself, and we publish nothing of it. */
function uploadsAsScrapai(workspace: Workspace): boolean {
  return SCRAPAI_VARIABLES.every((name) => process.env[name]) && isScrapaiCheckout(workspace.home);
}

/** Spares a large project without destinations the reading of its definitions. */
export function mayDeliver(workspace: Workspace, store: Store, project: string, config: ProjectConfig): boolean {
  if (config.deliver !== undefined || uploadsAsScrapai(workspace)) return true;
  return anyDefinitionHas(store, project, 'deliver') || hasWarningsOf(store, project, 'delivery');
}

/** These spiders, each with its destinations, which may be none. */
export function withDestinations(
  workspace: Workspace,
  store: Store,
  project: string,
  config: ProjectConfig,
  spiders: readonly string[],
): DeliveredSpider[] {
  const uploads = uploadsAsScrapai(workspace);
  return spiders.map((name) => {
    const own = lastValidDefinition(store, project, name);
    const isScrapais = uploads && !(own && (hasStart(own) || own.command));
    const destinations = merged([isScrapais ? [SCRAPAI_UPLOAD] : undefined, config.deliver, own?.deliver]);
    return { name, idFields: own ? (own.idFields ?? []) : undefined, destinations };
  });
}
