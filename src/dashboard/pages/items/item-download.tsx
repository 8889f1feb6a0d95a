import type { VNode } from 'preact';
import { API_PREFIX } from '../../../model/api.js';
import type { CrawlView } from '../../../model/crawl-views.js';
import type { ExportFormat } from '../../../model/export-formats.js';
import { withQuery } from '../../address.js';
import { post } from '../../connection/api.js';
import { ActionButton } from '../../parts/action-button.js';
import { choiceOf } from '../inspect/url-columns.js';

const FORMATS: readonly (readonly [ExportFormat, string])[] = [
  ['jsonl', 'JSONL'],
  ['csv', 'CSV'],
  ['parquet', 'Parquet'],
];

/** The browser writes the file as it arrives, so the page never holds it. */
async function download({ project, spider, crawl }: CrawlView, format: ExportFormat): Promise<void> {
  const wanted = { crawl: choiceOf(crawl), format };
  const ticket = await post('POST /projects/:project/spiders/:spider/export-ticket', { project, spider }, wanted);
  Object.assign(document.createElement('a'), {
    href: withQuery(`.${API_PREFIX}/download`, ticket),
    download: '',
  }).click();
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
