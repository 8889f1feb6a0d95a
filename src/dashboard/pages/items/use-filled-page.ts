import { useEffect, useState } from 'preact/hooks';
import type { ItemList } from '../../../model/crawl-views.js';
import { source } from '../../connection/api.js';
import { asRequestError } from '../../connection/request.js';
import { joined, type PagePlace, restOfPage } from './item-page.js';

/** The server's first answer for a page, with what was asked. */
export interface BegunPage {
  readonly at: PagePlace;
  readonly match: string;
  readonly list: ItemList;
}

interface FilledPage {
  readonly list: ItemList;
  readonly isSearching: boolean;
  /** Why a search broke off. */
  readonly fault: string | undefined;
}

/** One request searches only so far, so this asks on until the page is full or the crawl has been read. */
export function useFilledPage(begun: BegunPage): FilledPage {
  const { at, match } = begun;
  const [reached, setReached] = useState<{ from: BegunPage; list: ItemList; fault?: string }>();
  const { list, fault } = reached?.from === begun ? reached : { list: begun.list, fault: undefined };
  const rest = match.trim() && fault === undefined ? restOfPage(at, list) : null;
  useEffect(() => {
    if (!rest) return;
    const leaving = new AbortController();
    const { project, spider } = list;
    source('GET /projects/:project/spiders/:spider/items', { project, spider }, { ...rest, match })
      .read(leaving.signal)
      .then(
        (more) => ({ list: joined(at, list, more) }),
        (error) => ({ list, fault: asRequestError(error).message }),
      )
      .then((next) => leaving.signal.aborted || setReached({ from: begun, ...next }));
    return () => leaving.abort();
  }, [list]);
  return { list, isSearching: rest !== null, fault };
}
