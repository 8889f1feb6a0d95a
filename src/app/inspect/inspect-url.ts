import { definitionHash } from '../../crawl/checkpoint-plan.js';
import { firstUrl, urlStory, wasHarvested } from '../../dataset/queries/url-story.js';
import { identitiesIn } from '../../dataset/record/find-record.js';
import { UserError } from '../../errors/user-error.js';
import type { CrawlQuery, CrawlSummary, UrlInspection } from '../../model/crawl-views.js';
import type { Definition } from '../../model/definition.js';
import type { UrlVerdict } from '../../model/url-test.js';
import type { Workspace } from '../../model/workspace.js';
import type { Store } from '../../store/store.js';
import { withoutPasswords } from '../../text/printable.js';
import { markOf } from '../../text/url-marks.js';
import { counted } from '../../text/wording.js';
import { loadProject } from '../definitions/load-project.js';
import { findCrawl, readPages } from './find-crawl.js';
import { probe } from './probe.js';
import type { FoundCrawl } from './spider-crawls.js';
import { typedUrl } from './typed-url.js';

function whyUnreached({ rule }: UrlVerdict, { state, counts }: CrawlSummary, { settings }: Definition): string {
  const start = `${rule} would take it, but`;
  if (state === 'unfinished') return `${start} the crawl has not come upon it yet`;
  const source = settings?.USE_SITEMAP
    ? `no sitemap that was read lists it${settings.SITEMAP_SINCE ? ' within SITEMAP_SINCE' : ''}`
    : 'no page whose links were followed links to it';
  const errors = counts ? counts.failed + counts.refused : 0;
  const causes = [
    state === 'trial' && 'a trial stops at its limit',
    (settings?.CLOSESPIDER_PAGECOUNT || settings?.CLOSESPIDER_ITEMCOUNT) &&
      'a CLOSESPIDER limit may have ended the crawl',
    errors > 0 && `${counted(errors, 'page')} could not be read`,
    counts?.incremental && 'the links of pages that gave an item earlier are not read again',
  ];
  return [`${start} ${source}`, ...causes.filter(Boolean)].join('; ');
}

/** Links that no rule wants are far too many to store, so the rules are asked again. */
async function explain(
  workspace: Workspace,
  store: Store,
  { view, entry }: FoundCrawl,
  url: string,
): Promise<Pick<UrlInspection, 'verdict' | 'explanation'>> {
  let definition: Definition;
  try {
    definition = await (await loadProject(workspace, store, view.project, {})).definitionOf(view.spider);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return {
      verdict: null,
      explanation: `the crawl did not come upon it, and its rules are unknown: ${error.message}`,
    };
  }
  const verdict = await probe({ task: 'judge', definition, url });
  const cause = verdict.reason ?? whyUnreached(verdict, view.crawl, definition);
  const hasChanged = definitionHash(definition) !== entry?.definitionHash;
  return {
    verdict,
    explanation: hasChanged ? `${cause} (by the definition as it is now, changed since the crawl)` : cause,
  };
}

/** What became of one URL, or why the crawl never had it. It sends no request. */
export async function inspectUrl(
  workspace: Workspace,
  store: Store,
  query: CrawlQuery & { readonly url: string },
): Promise<UrlInspection> {
  const { found } = await findCrawl(workspace, store, query);
  const readAt = new Date().toISOString();
  const { url, story, harvested } = readPages(found, (dataset, crawl) => {
    const url = typedUrl(query.url, firstUrl(dataset, crawl)) + markOf(query.url.trim());
    return {
      url,
      story: urlStory(dataset, crawl, url),
      harvested: wasHarvested(dataset, identitiesIn(dataset)(url)),
    };
  });
  const known = { ...found.view, readAt, url: withoutPasswords(url), ...story };
  if (story.record) return { ...known, verdict: null, explanation: null };
  const { verdict, explanation } = await explain(workspace, store, found, url);
  return {
    ...known,
    verdict,
    explanation: `${explanation}${harvested ? '; it gave an item in a published crawl' : ''}`,
  };
}
