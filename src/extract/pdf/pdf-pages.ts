// What PDF_MODE adds to a spider: links to PDFs, and an item for each.
import { unescape as percentDecode } from 'node:querystring';
import { PDF_CALLBACK, type Settings } from '../../model/definition.js';
import { type LinkResolver, withoutFragment } from '../links/link-resolver.js';
import { type LinkRule, takeLinks } from '../links/link-rules.js';
import type { Link, PageReading, PdfText, Visit } from '../page-reader.js';
import type { ParsedPage } from '../parse-page.js';

const PDF_URL = /^\w+:\/\/[^/]*\/[^?#]*\.pdf(?:;[^/?#]{0,200})?(?:[?#]|$)/i;
const NO_ADDRESS = /(?!)/;

/** Null unless PDF_MODE is set and the address is a PDF's. One that is never requested may be on any host. */
export function pdfVisit(url: string, mode: Settings['PDF_MODE']): Visit | null {
  if (mode === undefined || !PDF_URL.test(url)) return null;
  return { callback: PDF_CALLBACK, follow: false, ...(mode === 'links_only' && { offsite: true }) };
}

/** A page's links to PDFs that no rule denies: all of them, or only those that a rule takes. */
export function pdfLinks(
  page: ParsedPage,
  resolve: LinkResolver,
  { rules, mode, takesAll }: { rules: readonly LinkRule[]; mode: Settings['PDF_MODE']; takesAll: boolean },
): Link[] {
  const resolvePdf: LinkResolver = (href) => (/\.pdf/i.test(href) ? resolve(href) : null);
  const taken = new Map<string, Link>();
  if (!takesAll) takeLinks(rules, page.root, resolvePdf, taken, NO_ADDRESS);
  const urls = new Set(taken.keys());
  for (const node of takesAll ? page.root.tree.nodes : []) {
    const href = node.name === 'a' ? node.attribute('href') : node.name === 'option' && node.attribute('value');
    const url = href && resolvePdf(href);
    if (url) urls.add(withoutFragment(url));
  }
  return [...urls].flatMap((url) => {
    const visit = pdfVisit(url, mode);
    return visit && !rules.some((rule) => rule.denies(url)) ? { url, visit } : [];
  });
}

export function fileNameOf(url: string): string {
  const { pathname, hostname } = new URL(url);
  return percentDecode(pathname.split('/').findLast(Boolean) ?? hostname).replace(/(?<=\.pdf);.*/i, '');
}

export function readPdf(url: string, { text, fault }: PdfText, { carried }: Visit): PageReading {
  return { links: [], items: [{ title: fileNameOf(url), ...carried, content: text }], errors: fault ? [fault] : [] };
}
