import type { PageNode } from '../../markup/page-tree.js';
import { tagSet } from '../../markup/tag-rules.js';

/** What a page says in its own right: without menus, scripts, and a banner that lies over other text. */
export interface PageText {
  readonly title: string;
  /** The first `h1`, or ''. */
  readonly headline: string;
  readonly subheading: string;
  /** Each run of text outside links and the headline. */
  readonly prose: readonly string[];
  readonly linked: readonly string[];
  /** Of the prose. Reading stops once it is over LONGEST_READ. */
  readonly length: number;
  /** The title, and the content of each meta tag. */
  readonly declared: readonly string[];
  readonly canonical: string | undefined;
  readonly isDated: boolean;
  /** One was left out. */
  readonly hasBanner: boolean;
}

export const LONGEST_READ = 4000;
const MOST_LINKS = 200;
/** With less than this beside a banner, the banner is the page. */
const LEAST_BESIDE_BANNER = 20;

const UNREAD_TAGS = tagSet('script style noscript template svg iframe select textarea nav aside footer');
const BANNER_TAGS = tagSet('div section form dialog');
const TELLING_TAGS = new Set([...UNREAD_TAGS, ...BANNER_TAGS, ...tagSet('title h1 h2 meta link a header time')]);
const BANNER_NAME = /cookie|consent|gdpr|modal|dialog|popup/i;

const tidy = (text: string): string => text.replace(/\s+/g, ' ').trim();

function isBanner({ name, attributes }: PageNode): boolean {
  if (attributes.length === 0 || !BANNER_TAGS.has(name)) return name === 'dialog';
  return (
    name === 'dialog' ||
    attributes.some(
      (one) => (one.name === 'class' || one.name === 'id' || one.name === 'role') && BANNER_NAME.test(one.value ?? ''),
    )
  );
}

function read(nodes: readonly PageNode[], skipsBanners: boolean): PageText {
  const page = {
    title: '',
    headline: '',
    subheading: '',
    length: 0,
    isDated: false,
    hasBanner: false,
    prose: [] as string[],
    linked: [] as string[],
    declared: [] as string[],
    canonical: undefined as string | undefined,
  };
  let linkEnd = 0;
  let headerEnd = 0;
  for (let index = 0; index < nodes.length && page.length <= LONGEST_READ; index++) {
    const node = nodes[index] as PageNode;
    const { name } = node;
    if (node.kind === 'text') {
      const isUnread = index < headerEnd || (index < linkEnd && page.linked.length >= MOST_LINKS);
      const text = isUnread ? '' : node.value.trim().slice(0, LONGEST_READ + 1);
      if (text) (index < linkEnd ? page.linked : page.prose).push(text);
      if (index >= linkEnd) page.length += text.length;
    } else if (!TELLING_TAGS.has(name)) continue;
    else if (UNREAD_TAGS.has(name)) index = node.end - 1;
    else if (name === 'title' || (name === 'h1' && !page.headline)) {
      page[name === 'h1' ? 'headline' : 'title'] = tidy(node.text().slice(0, LONGEST_READ));
      index = node.end - 1;
    } else if (name === 'meta') {
      page.declared.push(node.attribute('content') ?? '');
      page.isDated ||= /published/i.test(node.attribute('property') ?? node.attribute('itemprop') ?? '');
    } else if (name === 'link' && node.attribute('rel') === 'canonical') page.canonical = node.attribute('href');
    else if (name === 'a') linkEnd = node.end;
    else if (name === 'header') headerEnd = Math.max(headerEnd, node.end);
    else if (name === 'time') page.isDated = true;
    else if (name === 'h2') page.subheading ||= tidy(node.text().slice(0, LONGEST_READ));
    else if (skipsBanners && isBanner(node)) {
      page.hasBanner = true;
      index = node.end - 1;
    }
  }
  page.declared.push(page.title);
  return page;
}

export function pageText({ tree: { nodes } }: PageNode): PageText {
  const page = read(nodes, true);
  const isAllBanner = page.hasBanner && !page.headline && page.length < LEAST_BESIDE_BANNER;
  return isAllBanner ? read(nodes, false) : page;
}
