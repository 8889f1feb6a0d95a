import type { VNode } from 'preact';
import type { CrawlView } from '../../../model/crawl-views.js';
import { localTime } from '../../../text/wording.js';
import { clockTime } from '../../parts/time.js';

/** When a view was read, for as long as its crawl can change. */
export function readWhileUnfinished({ crawl, readAt }: CrawlView & { readonly readAt: string }): string | null {
  return crawl.state === 'unfinished' ? readAt : null;
}

export function AsOf({ at }: { at: string }): VNode {
  return (
    <time dateTime={at} title={localTime(at)}>
      As of {clockTime(at)}
    </time>
  );
}
