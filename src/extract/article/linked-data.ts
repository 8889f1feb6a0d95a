import { decodeHTML } from 'entities/decode';
import type { PageNode } from '../../markup/page-tree.js';
import type { Json } from '../../model/definition.js';
import { parsedJson } from '../../text/parsed-json.js';

type Thing = { [key: string]: Json | undefined };

export interface LinkedData {
  /** Every text under this property: the article's first, then those of the page that holds it. */
  texts(property: string, inner?: string): string[];
  /** The same, from the article alone. A page's `name` is often its site's. */
  articleTexts(property: string): string[];
  /** The names of the site and of its publisher. */
  siteNames(): string[];
  /** The things that it describes, without those that they mention, such as a listing's articles. */
  readonly described: readonly Thing[];
}

const MAX_THINGS = 2000;
const ARTICLE_TYPE = /Article|Posting|Report|Review$|Recipe/;
const PAGE_TYPE = /Page$|VideoObject/;

const isThing = (value: Json | undefined): value is { [key: string]: Json } =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** Templates leave raw line breaks inside strings, and wrappers around the whole. */
function mended(written: string): string {
  const text = written.replace(/[\t\n\r]/g, ' ');
  const start = text.replace('<![CDATA[', '         ').search(/[[{]/);
  return text.slice(start).replace(/(?:\/\/|\/\*)? ?(?:\]\]>|-->)[ */]*$|; *$/, '');
}

const parseScript = (script: PageNode): Json =>
  parsedJson<Json>(script.text()) ?? parsedJson<Json>(mended(script.text())) ?? null;

const listOf = (value: Json | undefined): readonly (Json | undefined)[] => (Array.isArray(value) ? value : [value]);

const isLinkedData = (script: PageNode): boolean => /ld\+json/i.test(script.attribute('type') ?? '');

function thingsIn(values: readonly Json[], innerKeys: readonly string[]): Thing[] {
  const queue: (Json | undefined)[] = [...values];
  for (let at = 0; at < queue.length && queue.length < MAX_THINGS; at++) {
    const value = queue[at];
    if (Array.isArray(value)) queue.push(...value.slice(0, MAX_THINGS));
    else if (isThing(value)) queue.push(...innerKeys.map((key) => value[key]));
  }
  return queue.filter(isThing);
}

/** What a page says of itself in JSON-LD. */
export function readLinkedData(scripts: readonly PageNode[]): LinkedData {
  const values = scripts.filter(isLinkedData).map(parseScript);
  const things = thingsIn(values, ['@graph', 'mainEntity']);
  const byId = new Map(things.map((thing) => [thing['@id'], thing]));
  const ofType = (type: RegExp): Thing[] =>
    things.filter((thing) => listOf(thing['@type']).some((name) => typeof name === 'string' && type.test(name)));
  function textsOf(subjects: Thing[], property: string, inner: string): string[] {
    const texts: string[] = [];
    for (const subject of subjects) {
      for (const value of listOf(subject[property])) {
        const text = isThing(value) ? (value[inner] ?? (value['@id'] && byId.get(value['@id'])?.[inner])) : value;
        if (typeof text === 'string' && text.trim()) texts.push(decodeHTML(text));
      }
      if (texts.length > 0) break;
    }
    return texts;
  }
  const articles = ofType(ARTICLE_TYPE);
  const subjects = [...articles, ...ofType(PAGE_TYPE)];
  return {
    described: thingsIn(values, ['@graph']),
    texts: (property, inner = 'name') => textsOf(subjects, property, inner),
    siteNames: () => [...textsOf(subjects, 'publisher', 'name'), ...textsOf(ofType(/^WebSite$/), 'name', 'name')],
    articleTexts: (property) => textsOf(articles, property, 'name'),
  };
}
