import { CUT_SHORT } from '../../model/source-reasons.js';
import { grouped } from '../../text/wording.js';
import type { Paging } from '../page-reader.js';

const MAX_PAGES = 2000;
const MAX_IDLE_PAGES = 10;
const HEADER_LINK = /<([^<>]*)>((?:[^<"]|"[^"]{0,1000}"){0,1000})/g;
const RELATION = /;\s*rel\s*=\s*(?:"([^"]*)"|([^\s;,]*))/i;

/** The address that a Link header gives for the next page, as it is written. */
export function nextInHeader(header = ''): string | undefined {
  const isNext = ([, , parameters = '']: RegExpMatchArray): boolean => {
    const [, quoted, bare] = RELATION.exec(parameters) ?? [];
    return /(?:^|[\s'])next(?:[\s']|$)/i.test(quoted ?? bare ?? '');
  };
  return [...header.matchAll(HEADER_LINK)].find(isNext)?.[1];
}

/** For the page after this one. `digest` stands for this page's entries, and is null where it proves nothing. */
export function pagingAfter(paging: Paging, digest: string | null): Paging {
  const idle = digest !== null && digest === paging.digest ? paging.idle + 1 : 0;
  return { list: paging.list, page: paging.page + 1, digest, idle };
}

/** Why that page is not to be read, or null. With DEPTH_LIMIT, the operator has said how far to go. */
export function whyPagingEnds({ page, idle }: Paging, hasDepthLimit: boolean): string | null {
  if (idle + 1 >= MAX_IDLE_PAGES)
    return `paging ends here: ${MAX_IDLE_PAGES} pages in a row had the same entries or none`;
  if (page <= MAX_PAGES || hasDepthLimit) return null;
  return `${CUT_SHORT}it had not ended after ${grouped(MAX_PAGES)} pages; set DEPTH_LIMIT to go further`;
}
