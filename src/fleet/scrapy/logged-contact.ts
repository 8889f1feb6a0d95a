import type { Contact } from '../../model/contact.js';
import type { Sighting } from '../../model/crawl-profile.js';
import type { LoggedCrawl } from '../../model/logged-crawl.js';
import { hostAndPort, isNetworkFault } from '../../text/network-faults.js';

/** `lost` are the requests that Scrapy has logged as given up on a fault of the network. */
export function contactSoFar(pages: number | null, lost: Sighting): Contact {
  // Its count of pages includes robots.txt, and a gateway's answers.
  const others = 1 + (lost.what?.startsWith('HTTP') ? lost.count : 0);
  const answered = Math.max(0, (pages ?? 0) - others);
  return { answered, unanswered: lost.count, cause: lost.what, host: hostAndPort(lost.url) };
}

/** The statistics also count what was not logged one by one. */
export function finalContact({ counts, pages }: LoggedCrawl, soFar: Contact): Contact {
  if (!counts) return soFar;
  const { read, refused, missing, failed } = pages;
  const isSilence = isNetworkFault(failed.what ?? '');
  const unanswered = Math.max(soFar.unanswered, isSilence ? failed.count : 0);
  const withErrors = failed.what?.startsWith('HTTP') ? Math.max(0, failed.count - unanswered) : 0;
  return {
    answered: read + refused.count + missing.count + withErrors,
    unanswered,
    cause: isSilence && !soFar.cause?.includes('proxy') ? failed.what : soFar.cause,
    host: soFar.host ?? hostAndPort(failed.url),
  };
}
