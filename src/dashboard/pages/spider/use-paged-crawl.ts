import { useLayoutEffect, useRef } from 'preact/hooks';
import type { CrawlSummary } from '../../../model/crawl-views.js';
import { setQuery } from '../../address.js';

/**
 * A page of items stays with its crawl when a newer one begins, so the address must then name that crawl.
 * One without a number cannot be named, and the reader returns to the first page of the new one.
 */
export function usePagedCrawl(crawl: CrawlSummary | undefined, isPaging: boolean): void {
  const last = useRef(crawl);
  useLayoutEffect(() => {
    const before = last.current;
    last.current = crawl;
    const isSame = before?.id === crawl?.id && (before?.id !== null || before.run === crawl?.run);
    if (isPaging && before && !isSame) setQuery(before.id === null ? { page: null, item: null } : { crawl: before.id });
  });
}
