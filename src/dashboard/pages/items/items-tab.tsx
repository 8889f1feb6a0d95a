import type { VNode } from 'preact';
import type { CrawlSummary } from '../../../model/crawl-views.js';
import { counted, grouped, localTime, percent } from '../../../text/wording.js';
import { type Address, setQuery } from '../../address.js';
import { type Source, source } from '../../connection/api.js';
import { asRequestError } from '../../connection/request.js';
import { readAgain } from '../../connection/use-api.js';
import { Card } from '../../parts/card.js';
import { Meter } from '../../parts/figures.js';
import { SearchBox } from '../../parts/filters.js';
import { Loaded } from '../../parts/loaded.js';
import { Empty, Notice } from '../../parts/notices.js';
import { announce } from '../../parts/toasts.js';
import type { CrawlPlace } from '../inspect/url-columns.js';
import { ItemDownload } from './item-download.js';
import { firstNumber, neighbours, PAGE_SIZE, type PagePlace, parsePage } from './item-page.js';
import { ItemTable } from './item-table.js';
import { fieldsOf, type Item } from './item-text.js';
import { type BegunPage, useFilledPage } from './use-filled-page.js';

function pageSource(place: CrawlPlace, at: PagePlace, match: string): Source<BegunPage> {
  const filter = { crawl: place.crawl, match, limit: PAGE_SIZE, [at.side]: at.cursor };
  const { path, read } = source('GET /projects/:project/spiders/:spider/items', place, filter);
  function leaveStalePage(error: unknown): never {
    if (at.cursor && asRequestError(error).status === 400) {
      announce({ tone: 'bad', title: 'That page is no longer kept', detail: 'The list begins again.' });
      setQuery({ page: null, item: null });
    }
    throw error;
  }
  return { path, read: async (signal) => ({ at, match, list: await read(signal).catch(leaveStalePage) }) };
}

/** A later page stays with its crawl when a newer one comes, so the items themselves say whose they are. */
function ownerWords({ counts, state, trial, startedAt }: CrawlSummary): string {
  const kind = trial ? 'trial' : `${state} crawl`;
  return `${counts ? counted(counts.items, 'item') : 'The items'} of the ${kind} of ${localTime(startedAt)}`;
}

/** `page` is undefined where there is none to turn to. It is not `disabled`, which would take the focus away. */
function Turn({ label, page }: { label: string; page: string | null | undefined }): VNode {
  const isOff = page === undefined;
  return (
    <button type="button" class="small" aria-disabled={isOff} onClick={() => isOff || setQuery({ page, item: null })}>
      {label}
    </button>
  );
}

function NoItems({ begun: { at, match, list } }: { begun: BegunPage }): VNode {
  if (at.cursor) return <Empty title={match ? 'No more items match' : 'No more items'} />;
  if (match) return <Empty title="No item matches">Each word must be somewhere in an item's values.</Empty>;
  return <Empty title={list.crawl.state === 'unfinished' ? 'No items yet' : 'This crawl has no items'} />;
}

function Page({ begun, opened }: { begun: BegunPage; opened: string | undefined }): VNode {
  const { at, match } = begun;
  const { list, isSearching, fault } = useFilledPage(begun);
  const { crawl } = list;
  // The server gives only the lines that are objects.
  const items = list.items as readonly Item[];
  const first = firstNumber(at, list);
  const { shown, others } = fieldsOf(items);
  const { previous, next } = neighbours(at, list);
  const total = match ? null : crawl.counts?.items;
  const range = `${match ? 'Matches ' : ''}${grouped(first)}–${grouped(first + items.length - 1)}`;
  const searched = at.side === 'after' ? list.position : 1 - list.position;
  const again = (
    <button type="button" class="small" onClick={readAgain}>
      Search again
    </button>
  );
  return (
    <>
      <div class="padded row spread">
        <p class="muted">
          {ownerWords(crawl)}.{others > 0 && ` View shows ${counted(others, 'more field')}.`}{' '}
          {match && (crawl.state === 'unfinished' || crawl.state === 'unpublished') && again}
        </p>
        {(items.length > 0 || match || at.cursor) && <ItemDownload view={list} />}
      </div>
      {isSearching && (
        <p class="padded metered" role="status">
          <Meter total={1} parts={[['busy', searched]]} />
          Searching: {percent(searched)} read, {grouped(items.length)} found
        </p>
      )}
      {fault && (
        <div class="padded">
          <Notice tone="bad" title={`The search broke off at ${percent(searched)}`} action={again}>
            {fault}
          </Notice>
        </div>
      )}
      {items.length > 0 ? (
        <ItemTable items={items} fields={shown} firstNumber={first} typed={match} opened={opened} />
      ) : (
        !isSearching && !fault && <NoItems begun={begun} />
      )}
      {(at.cursor || (items.length > 0 && next)) && (
        <div class="pager row spread">
          <span class="muted">{items.length > 0 && `${range}${total ? ` of ${grouped(total)}` : ''}`}</span>
          <span class="row">
            <Turn label="First" page={at.cursor ? null : undefined} />
            <Turn label="Previous" page={isSearching ? undefined : previous} />
            <Turn label="Next" page={isSearching ? undefined : next} />
          </span>
        </div>
      )}
    </>
  );
}

export function ItemsTab({ place, query }: { place: CrawlPlace; query: Address['query'] }): VNode {
  const { q = '' } = query;
  const at = parsePage(query.page);
  const match = q.trim();
  const search = <SearchBox label="Search items" value={q} onChange={(q) => setQuery({ q, page: null, item: null })} />;
  return (
    <Card title="Items" tools={search}>
      <Loaded from={pageSource(place, at, match)} pace={match ? 'once' : 'slow'}>
        {(begun) => <Page begun={begun} opened={query.item} />}
      </Loaded>
    </Card>
  );
}
