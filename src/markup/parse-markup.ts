// Jumps from tag to tag with native searches. htmlparser2's tokenizer, which looks at each character in turn, took
// a third of the time spent on a page. Why the tree is our own is in page-tree.ts.
import { decodeHTML, decodeHTMLAttribute } from 'entities/decode';
import { hashed, NameTable } from './names.js';
import { type Attribute, NO_ATTRIBUTES, type PageNode } from './page-tree.js';
import { BOOLEAN_ATTRIBUTES, RAW_TEXT_TAGS } from './tag-rules.js';
import { MAX_DEPTH, TreeBuilder } from './tree-builder.js';

const MAX_TAGS = 500_000;
const MAX_ATTRIBUTES = 256;

export interface Markup {
  readonly root: PageNode;
  /** The limits that the page passed. */
  readonly errors: string[];
}

const [SLASH, LESS, EQUALS, GREATER, DOUBLE_QUOTE, SINGLE_QUOTE] = [0x2f, 0x3c, 0x3d, 0x3e, 0x22, 0x27];
const COMMENT_END = /--!?>/g;
const SCRIPT_MARKS = /<!(?=--)|-->|<\/?script[ \t\n\f/>]/gi;

const XML_NAMES = new NameTable(false);
const HTML_NAMES = new NameTable(true);

/** Elements that hold no tags, and where each ends. */
const TEXT_ENDS = new Map(
  [...RAW_TEXT_TAGS, 'title', 'textarea'].map((name) => [name, new RegExp(`</${name}[ \\t\\n\\f/>]`, 'gi')]),
);

/** In `<!-- <script></script> -->`, as old pages write with document.write, the end tag belongs to the inner script. */
function scriptEnd(source: string, from: number): number {
  let state: 'code' | 'comment' | 'inner script' = 'code';
  SCRIPT_MARKS.lastIndex = from;
  for (let mark = SCRIPT_MARKS.exec(source); mark; mark = SCRIPT_MARKS.exec(source)) {
    if (mark[0] === '-->') state = 'code';
    else if (mark[0] === '<!') state = state === 'code' ? 'comment' : state;
    else if (mark[0][1] !== '/') state = state === 'comment' ? 'inner script' : state;
    else if (state === 'inner script') state = 'comment';
    else return mark.index;
  }
  return source.length;
}

const isSpace = (code: number): boolean =>
  code <= 0x20 && (code === 0x20 || code === 0x0a || code === 9 || code === 0x0c);
const isLetter = (code: number): boolean => (code | 0x20) >= 0x61 && (code | 0x20) <= 0x7a;

class Scanner {
  readonly builder: TreeBuilder;
  tags = 0;
  private at = 0;
  /** Where the next "&" is, if that is not behind. */
  private ampersand = -1;
  /** Those of the tag being read come first. An array that grew by itself would take ten times the room it needs. */
  private readonly attributes: Attribute[] = [];
  private attributeCount = 0;
  private readonly neverEnded = new Set<string>();

  constructor(
    private readonly source: string,
    private readonly isXml: boolean,
  ) {
    this.builder = new TreeBuilder(isXml);
  }

  scan(): void {
    const { source } = this;
    while (this.at < source.length && this.tags++ < MAX_TAGS) {
      const start = this.nextTag();
      if (start > this.at) this.text(start);
      if (start === source.length) return;
      const second = source.charCodeAt(start + 1);
      if (second === SLASH) this.endTag();
      else if (this.startsName(second)) this.startTag();
      else this.declaration();
    }
  }

  private startsName(code: number): boolean {
    return isLetter(code) || (this.isXml && (code === 0x5f || code > 0x7f));
  }

  /** The "<" of `a < b` is text. */
  private nextTag(): number {
    const first = this.source.charCodeAt(this.at) === LESS ? this.at : this.find('<', this.at);
    for (let at = first; at < this.source.length; at = this.find('<', at + 1)) {
      const next = this.source.charCodeAt(at + 1);
      if (next === SLASH ? at + 2 < this.source.length : this.startsName(next) || next === 0x21 || next === 0x3f)
        return at;
    }
    return this.source.length;
  }

  private find(text: string, from: number): number {
    const at = this.source.indexOf(text, from);
    return at < 0 ? this.source.length : at;
  }

  private hasEntity(start: number, end: number): boolean {
    if (this.ampersand < start) this.ampersand = this.find('&', start);
    return this.ampersand < end;
  }

  private text(end: number, isRaw = false): void {
    const text = this.source.slice(this.at, end);
    this.builder.text(!isRaw && this.hasEntity(this.at, end) ? decodeHTML(text) : text);
    this.at = end;
  }

  private skipSpace(): number {
    while (isSpace(this.source.charCodeAt(this.at))) this.at++;
    return this.source.charCodeAt(this.at);
  }

  /** Takes its first character whatever that is, so that scanning always moves on. */
  private name(endsAtEquals = false): string {
    const { source, at: start } = this;
    let end = start;
    let code = source.charCodeAt(end);
    let hash = 0;
    do {
      hash = hashed(hash, code);
      code = source.charCodeAt(++end);
    } while (
      end < source.length &&
      !isSpace(code) &&
      code !== GREATER &&
      code !== SLASH &&
      !(endsAtEquals && code === EQUALS)
    );
    this.at = end;
    return (this.isXml ? XML_NAMES : HTML_NAMES).at(source, start, end, hash);
  }

  /** Most end tags are just the name of the open element. */
  private takesBareName(name: string): boolean {
    const { source, at } = this;
    const { length } = name;
    if (at + length >= source.length || source.charCodeAt(at + length) !== GREATER) return false;
    for (let offset = 0; offset < length; offset++) {
      if (source.charCodeAt(at + offset) !== name.charCodeAt(offset)) return false;
    }
    this.at += length + 1;
    return true;
  }

  private endTag(): void {
    this.at += 2;
    const first = this.source.charCodeAt(this.at);
    const open = this.builder.current.name;
    if (first === GREATER) this.at++;
    else if (this.takesBareName(open)) this.builder.close(open);
    else if (!this.startsName(first)) this.strayMarkup(this.at);
    else {
      const name = this.name();
      if (this.restOfTag() !== 'cut off') this.builder.close(name);
    }
  }

  private startTag(): void {
    this.at++;
    const name = this.name();
    const ending = this.restOfTag();
    const attributes = this.attributeCount === 0 ? NO_ATTRIBUTES : this.attributes.slice(0, this.attributeCount);
    this.tags += attributes.length;
    if (ending !== 'cut off') this.builder.open(name, attributes, ending === '/>');
    else if (!this.isXml) this.builder.makeRoomFor(name);
    if (ending === '>' && !this.isXml) this.textContent(name);
  }

  /** Collects the attributes, and tells how the tag ends. */
  private restOfTag(): '>' | '/>' | 'cut off' {
    this.attributeCount = 0;
    let selfClosing = false;
    for (let code = this.skipSpace(); code !== GREATER; code = this.skipSpace()) {
      if (this.at >= this.source.length) return 'cut off';
      selfClosing = code === SLASH && this.source.charCodeAt(this.at + 1) === GREATER;
      if (code === SLASH) this.at++;
      else this.attribute();
    }
    this.at++;
    return selfClosing ? '/>' : '>';
  }

  private attribute(): void {
    const name = this.name(true);
    const value = this.skipSpace() === EQUALS ? this.attributeValue() : BOOLEAN_ATTRIBUTES.has(name) ? name : null;
    if (this.attributeCount >= MAX_ATTRIBUTES) return;
    for (let at = 0; at < this.attributeCount; at++) if (this.attributes[at]?.name === name) return;
    this.attributes[this.attributeCount++] = { name, value };
  }

  private attributeValue(): string {
    const { source } = this;
    this.at++;
    const quote = this.skipSpace();
    const isQuoted = quote === DOUBLE_QUOTE || quote === SINGLE_QUOTE;
    const start = isQuoted ? this.at + 1 : this.at;
    let end = isQuoted ? this.find(quote === DOUBLE_QUOTE ? '"' : "'", start) : start;
    if (!isQuoted)
      while (end < source.length && !isSpace(source.charCodeAt(end)) && source.charCodeAt(end) !== GREATER) end++;
    this.at = isQuoted ? end + 1 : end;
    const value = source.slice(start, end);
    return this.hasEntity(start, end) ? decodeHTMLAttribute(value) : value;
  }

  private textContent(name: string): void {
    const ending = TEXT_ENDS.get(name);
    if (!ending || this.neverEnded.has(name)) return;
    const { source } = this;
    const isRaw = RAW_TEXT_TAGS.has(name);
    ending.lastIndex = this.at;
    let end = isRaw ? source.length : undefined;
    if (name === 'script') end = scriptEnd(source, this.at);
    else if (name !== 'plaintext') end = ending.exec(source)?.index ?? end;
    // A title or textarea that is never closed does not swallow the page, as it would in Scrapy.
    if (end === undefined) this.neverEnded.add(name);
    else if (end > this.at) this.text(end, isRaw);
  }

  private declaration(): void {
    const { source, at } = this;
    if (source.startsWith('<!--', at)) {
      this.comment();
    } else if (this.isXml && source.startsWith('<![CDATA[', at)) {
      this.at += '<![CDATA['.length;
      this.text(this.find(']]>', at), true);
      this.at += ']]>'.length;
    } else if (source.slice(at, at + 9).toLowerCase() === '<!doctype') {
      this.at = this.find('>', at) + 1;
    } else {
      this.strayMarkup(source[at + 1] === '?' ? at + 1 : at + 2);
    }
  }

  private comment(): void {
    const { source } = this;
    const start = this.at + '<!--'.length;
    // The opening dashes may also close it, as in <!-->, but not with "!>".
    COMMENT_END.lastIndex = /^-?>/.test(source.slice(start, start + 2)) ? start - 2 : start;
    const ending = COMMENT_END.exec(source);
    this.builder.comment(ending ? source.slice(start, ending.index) : source.slice(start).replace(/--!$|--?$/, ''));
    this.at = ending ? COMMENT_END.lastIndex : source.length;
  }

  /** In HTML, the likes of `<?php ?>`, `<![if IE]>` and `</ p>` are comments. */
  private strayMarkup(start: number): void {
    const end = this.find('>', start);
    if (!this.isXml) this.builder.comment(this.source.slice(start, end));
    this.at = end + 1;
  }
}

/** CRLF and CR become LF. It works in blocks, since one replacement over a page of them takes 35 bytes for each. */
function withLineFeeds(source: string): string {
  return source.includes('\r') ? source.replace(/.{1,65536}\n?/gs, (block) => block.split(/\r\n?/).join('\n')) : source;
}

/** Never fails: past a limit, it gives what it read and says so. */
export function parseMarkup(source: string, isXml = false): Markup {
  const scanner = new Scanner(withLineFeeds(source), isXml);
  scanner.scan();
  const errors: string[] = [];
  if (scanner.builder.flattened) errors.push(`nested more than ${MAX_DEPTH} deep; deeper elements were flattened`);
  if (scanner.tags > MAX_TAGS) errors.push(`more than ${MAX_TAGS} tags and attributes; the rest were not read`);
  return { root: scanner.builder.finish(), errors };
}
