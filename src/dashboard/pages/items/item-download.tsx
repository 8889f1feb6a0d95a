import type { VNode } from 'preact';
import type { CrawlView } from '../../../model/crawl-views.js';
import type { ExportFormat } from '../../../model/export-formats.js';
import { withQuery } from '../../address.js';
import { send } from '../../connection/request.js';
import { ActionButton } from '../../parts/action-button.js';
import { choiceOf } from '../inspect/url-columns.js';

const FORMATS: readonly (readonly [ExportFormat, string])[] = [
  ['jsonl', 'JSONL'],
  ['csv', 'CSV'],
  ['parquet', 'Parquet'],
];
/** The browser has taken the file by then. */
const FILE_KEPT_MS = 60_000;

async function download({ project, spider, crawl }: CrawlView, format: ExportFormat): Promise<void> {
  const path = withQuery(`/projects/${encodeURIComponent(project)}/spiders/${encodeURIComponent(spider)}/export`, {
    crawl: choiceOf(crawl),
    format,
  });
  const href = URL.createObjectURL(await (await send(path, {})).blob());
  Object.assign(document.createElement('a'), { href, download: `${spider}.${format}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), FILE_KEPT_MS);
}

/** The crawl that is on screen, whole, whatever is searched for. */
export function ItemDownload({ view }: { view: CrawlView }): VNode {
  return (
    <fieldset class="row chips" aria-label="Download this crawl">
      <span class="muted">Download this crawl</span>
      {FORMATS.map(([format, label]) => (
        <ActionButton
          key={format}
          look="small"
          request={() => download(view, format)}
          done={`Downloading ${view.spider}.${format}`}
        >
          {label}
        </ActionButton>
      ))}
    </fieldset>
  );
}
