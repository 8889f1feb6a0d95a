// The keys of Algolia's configuration that have no meaning here, each with what to use instead.
import { type FieldPath, isObject, type Problem } from '../../spiders/problem.js';

const NO_SCRIPTS = 'is JavaScript, and this server runs no code that arrives over the API';
const NO_INDEX = "belongs to Algolia's indices, and items are published as files here; remove it";

const SCRIPTS: ReadonlyMap<string, string> = new Map([
  ['recordExtractor', `${NO_SCRIPTS}; give CSS or XPath selectors under "sections" or "callbacks"`],
  ['linkExtractor', `${NO_SCRIPTS}; choose links with "rules" and "exclusionPatterns"`],
]);

const COUNTERPARTS: ReadonlyMap<string, string> = new Map([
  ['actions', '"sections", whose "match" chooses pages and whose "extract" reads them'],
  ['ignoreRobotsTxtRules', 'settings.ROBOTSTXT_OBEY'],
  ['login', 'a Cookie or Authorization in settings.DEFAULT_REQUEST_HEADERS'],
  ['maxDepth', 'settings.DEPTH_LIMIT, which counts links rather than slashes'],
  ['rateLimit', 'settings.MAX_PAGES_PER_SECOND'],
  ['renderJavaScript', 'settings.BROWSER_ENABLED'],
  ['requestOptions', 'the settings DEFAULT_REQUEST_HEADERS, DOWNLOAD_TIMEOUT and RETRY_TIMES'],
  ['sitemaps', '"startUrls" with settings.USE_SITEMAP'],
]);

const INDEX_KEYS = ['apiKey', 'appId', 'externalData', 'indexPrefix', 'initialIndexSettings', 'saveBackup'];

function scriptsIn(value: unknown, path: FieldPath): Problem[] {
  if (!isObject(value)) return [];
  return [...SCRIPTS].filter(([key]) => key in value).map(([key, message]) => ({ path: [...path, key], message }));
}

/** Scripts come first, since they are what no renaming can mend. */
export function foreignKeysIn(patch: Record<string, unknown>): Problem[] {
  const actions = [patch.actions].flat();
  return [
    ...scriptsIn(patch, []),
    ...actions.flatMap((action, index) => scriptsIn(action, ['actions', index])),
    ...Object.keys(patch).flatMap((key) => {
      const counterpart = COUNTERPARTS.get(key);
      if (counterpart) return { path: [key], message: `has another form here; use ${counterpart}` };
      return INDEX_KEYS.includes(key) ? { path: [key], message: NO_INDEX } : [];
    }),
  ];
}
