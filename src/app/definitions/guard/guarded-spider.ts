import type { Definition } from '../../../model/definition.js';
import type { ProjectConfig } from '../../../model/project.js';
import type { Workspace } from '../../../model/workspace.js';
import { hasStart } from '../../../spiders/unsupported.js';
import { listingOf } from '../../../store/listing-records.js';
import type { Store } from '../../../store/store.js';
import { isScrapaiCheckout } from '../scrapai-checkout.js';
import type { GuardedSpider } from './change-guard.js';

/** Whether Scrapy or ScrapAI has spiders of its own in this project. */
export function isListedProject(workspace: Workspace, store: Store, project: string, config: ProjectConfig): boolean {
  return (config.scrapy ?? listingOf(store, project) !== undefined) || isScrapaiCheckout(workspace.home);
}

export function guardedSpider(definition: Definition, defaults: ProjectConfig, isListed: boolean): GuardedSpider {
  const isAddition = isListed && !hasStart(definition) && definition.command === undefined;
  return { definition, defaults, isListed, isAddition };
}
