import type { RequestListener } from 'node:http';
import flaky from '../../../projects/demo/spiders/flaky.json' with { type: 'json' };
import guarded from '../../../projects/demo/spiders/guarded.json' with { type: 'json' };
import news from '../../../projects/demo/spiders/news.json' with { type: 'json' };
import shop from '../../../projects/demo/spiders/shop.json' with { type: 'json' };
import sitemap from '../../../projects/demo/spiders/sitemap.json' with { type: 'json' };
import slow from '../../../projects/demo/spiders/slow.json' with { type: 'json' };
import { flakySite } from './sites/flaky.js';
import { guardedSite } from './sites/guarded.js';
import { newsSite } from './sites/news.js';
import { shopSite } from './sites/shop.js';
import { sitemapSite } from './sites/sitemap.js';
import { slowSite } from './sites/slow.js';

export const DEMO_PROJECT: string = 'demo';
/** The sample whose site can be redesigned, which breaks its spider. */
export const BREAKABLE_SPIDER: string = shop.name;

/** A site and the spider that crawls it. The definitions are bundled, so an installed package has them too. */
export interface Sample {
  readonly name: string;
  readonly about: string;
  readonly definition: object;
  /** Where the definition expects the site. */
  readonly usualOrigin: string;
  readonly needsBrowser: boolean;
  createSite(isRedesigned: () => boolean): RequestListener;
}

function sample(
  definition: { name: string; start_urls: string[]; settings: object },
  about: string,
  createSite: Sample['createSite'],
): Sample {
  const usualOrigin = new URL(definition.start_urls[0] ?? '').origin;
  const needsBrowser = 'CLOUDFLARE_ENABLED' in definition.settings;
  return { name: definition.name, about, definition, usualOrigin, needsBrowser, createSite };
}

export const SAMPLES: readonly Sample[] = [
  sample(news, 'articles, read without selectors', newsSite),
  sample(shop, 'a paged catalogue, read with CSS and XPath', shopSite),
  sample(slow, 'a host that takes a second over each page', slowSite),
  sample(flaky, 'pages that fail, then succeed on a retry', flakySite),
  sample(sitemap, 'pages that only a sitemap lists', sitemapSite),
  sample(guarded, 'a JavaScript interstitial, passed in Chromium', guardedSite),
];
