import type { PageOutcome, QueuedPage } from '../../dataset/page.js';
import type { Receipt } from '../../dataset/pages/list-results.js';
import type { PageContent } from '../../dataset/pages/page-content.js';
import type { PageWriter } from '../../dataset/pages/page-writer.js';
import { withoutLogin } from '../../text/web-url.js';
import type { CrawlSession } from '../crawl-session.js';
import type { Settle } from '../page-handler.js';
import { entryOf, identityOf } from './list-page.js';
import type { ListProgress } from './list-progress.js';
import type { ReadPage } from './list-reader.js';
import type { RecrawlRecord } from './recrawl-record.js';

/** Puts a page's content in the page store, and passes only a receipt for it on to the checkpoint. */
export function listPipeline(
  { settle, signal }: CrawlSession,
  languages: readonly string[],
  writer: PageWriter | null,
  progress: ListProgress,
  record?: RecrawlRecord,
): Settle {
  function store(page: QueuedPage, content: PageContent): Receipt['result'] {
    const entry = entryOf(page);
    const [url, finalUrl] = [withoutLogin(entry.url), withoutLogin(page.url)];
    const address = {
      identity: identityOf(url),
      url,
      finalUrl: finalUrl === url ? null : finalUrl,
      loginUrl: entry.url === url ? null : entry.url,
      trusted: entry.trusted,
    };
    return writer?.put(address, content, entry.labels) ?? 'sent';
  }

  function fail(page: QueuedPage, outcome: PageOutcome): void {
    const entry = entryOf(page);
    const isGone = outcome.status === 404 || outcome.status === 410;
    writer?.fail(identityOf(entry.url), isGone);
    if (isGone) record?.noteMissing(page);
    progress.count(isGone && entry.labels === null ? 'gone' : 'failed');
    const reason = outcome.reason ?? `HTTP ${outcome.status} came without a page`;
    settle(page, { ...outcome, result: outcome.result === 'refused' ? 'refused' : 'failed', reason });
  }

  return (page, outcome, [item] = []) => {
    if (signal.aborted || outcome.result === 'redirected') return settle(page, outcome);
    if (item === undefined) return fail(page, outcome);
    const { title, text, markdown, language, items }: ReadPage = JSON.parse(item);
    if (language !== null && languages.length > 0 && !languages.includes(language)) {
      progress.count('skipped');
      return settle(page, { ...outcome, result: 'skipped', reason: `its language is ${language}` });
    }
    if (items) record?.noteItems(page, items);
    const receipt: Receipt = { result: store(page, { title, text, markdown, language }), title };
    progress.count(receipt.result);
    settle(page, outcome, [JSON.stringify(receipt)]);
  };
}
