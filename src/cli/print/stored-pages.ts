import type { PageStats } from '../../model/page-views.js';
import { byteSize, counted, grouped } from '../../text/wording.js';
import { facts } from './facts.js';

/** Nothing where no page store holds a page. */
export function storedPageLines({ listed, fromSpiders, gone, bytes, policies, topTags }: PageStats): string[] {
  if (listed + fromSpiders === 0) return [];
  return facts([
    ['Stored', listed > 0 && `${counted(listed, 'page')} from batches${gone > 0 ? `, ${grouped(gone)} gone` : ''}`],
    ['Retention', listed > 0 && policies.map(({ policy, pages }) => `${policy} (${grouped(pages)})`).join(', ')],
    ['Top tags', topTags.length > 0 && topTags.map(({ tag, pages }) => `${tag} (${grouped(pages)})`).join(', ')],
    ['Indexed', fromSpiders > 0 && `${counted(fromSpiders, 'page')} from spiders, for search and recrawl`],
    ['Page store', `${byteSize(bytes)} on disk`],
  ]);
}
