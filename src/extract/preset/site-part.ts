import type { Definition } from '../../model/definition.js';
import { looksLikeSource } from '../page-type/address-hints.js';

/** Such a parameter chooses a view of the site, and not a part of it. */
const VIEW_PARAMETER = /^(?:lang|language|locale|hl|ref|from|source|paged?|utm_\w+|\w*clid)$/i;

/** The folder that an address names, without its last slash: '' for a whole site. */
export function folderOf({ pathname }: URL): string {
  return pathname.replace(/\/page\/\d+\/?$/, '').replace(/\/(?:[^/]*\.[a-z]\w{1,4})?$/i, '');
}

/** Gives a test for the pages that lie under one of a definition's start URLs. */
export function sitePartOf({ start_urls = [] }: Definition): (url: string) => boolean {
  const parts = start_urls.flatMap((start) => {
    const url = URL.parse(start);
    if (!url) return [];
    if (looksLikeSource(url.href)) return { folder: '', query: [] };
    return { folder: folderOf(url), query: [...url.searchParams].filter(([name]) => !VIEW_PARAMETER.test(name)) };
  });
  if (parts.some(({ folder, query }) => folder === '' && query.length === 0)) return () => true;
  return (address) => {
    const { pathname, searchParams } = new URL(address);
    return parts.some(
      ({ folder, query }) =>
        `${pathname}/`.startsWith(`${folder}/`) && query.every(([name, value]) => searchParams.get(name) === value),
    );
  };
}
