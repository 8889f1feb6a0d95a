import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { readableUrl } from '../../../text/readable-url.js';
import { type Address, spiderLink } from '../../address.js';
import { source } from '../../connection/api.js';
import { readAgain } from '../../connection/use-api.js';
import { Loaded } from '../../parts/loaded.js';
import { AllUrls } from './all-urls.js';
import type { CrawlPlace } from './url-columns.js';
import { UrlForm } from './url-form.js';
import { UrlStory } from './url-story.js';

interface Props {
  place: CrawlPlace;
  query: Address['query'];
}

/** While one URL is shown the list is only hidden, so that coming back finds its filters, its scroll and its focus. */
export function Inspector({ place, query }: Props): VNode {
  const { url } = query;
  const { crawl } = place;
  const listQuery = useRef<Address['query'] | null>(null);
  if (!url) listQuery.current = query;
  const frame = useRef<HTMLDivElement>(null);
  const departure = useRef<{ link: HTMLElement; top: number } | null>(null);

  function noteDeparture({ target }: Event): void {
    const link = (target as Element).closest<HTMLElement>('a[href*="url="]');
    if (link) departure.current = { link, top: scrollY };
  }
  useLayoutEffect(() => {
    const left = departure.current;
    if (url && listQuery.current && !document.activeElement?.closest('form')) {
      frame.current?.focus({ preventScroll: true });
      frame.current?.scrollIntoView({ block: 'nearest' });
    } else if (!url && left) {
      departure.current = null;
      left.link.focus({ preventScroll: true });
      scrollTo(0, left.top);
    }
  }, [url]);

  function lookUp(typed: string): void {
    if (url && readableUrl(typed) === readableUrl(url)) readAgain();
    else location.assign(spiderLink(place, 'inspector', { crawl, url: typed }));
  }
  const listLink = spiderLink(place, 'inspector', { ...listQuery.current, crawl });
  return (
    <>
      <UrlForm label="URL to inspect" placeholder="A URL or a path" action="Look up" url={url} onSubmit={lookUp} />
      <div class="stack view" hidden={!url} ref={frame} tabIndex={-1}>
        {url && (
          <Loaded
            key={url}
            from={source('GET /projects/:project/spiders/:spider/inspect', place, { crawl, url })}
            pace="once"
          >
            {(story) => <UrlStory place={place} story={story} listLink={listLink} />}
          </Loaded>
        )}
      </div>
      <div class="stack view" hidden={Boolean(url)} onClickCapture={noteDeparture}>
        {listQuery.current && <AllUrls place={place} query={listQuery.current} pace={url ? 'once' : 'slow'} />}
      </div>
    </>
  );
}
