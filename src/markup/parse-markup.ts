// Jumps from tag to tag with native searches. htmlparser2's tokenizer, which looks at each character in turn, took
// a third of the time spent on a page. Why the tree is our own is in spiders/compile/page-tree.ts.
import { decodeHTML, decodeHTMLAttribute } from 'entities/decode';
import type { Attribute, PageNode } from './page-tree.js';
import { BOOLEAN_ATTRIBUTES, RAW_TEXT_TAGS } from './tag-rules.js';
import { MAX_DEPTH, TreeBuilder } from './tree-builder.js';

const MAX_TAGS = 500_000;
const MAX_ATTRIBUTES = 256;

export interface Markup {
  readonly root: PageNode;
  /** The limits that the page passed. */
  readonly errors: string[];
}

const [SLASH, EQUALS, GREATER, DOUBLE_QUOTE, SINGLE_QUOTE] = [0x2f, 0x3d, 0x3e, 0x22, 0x27];
const SPACE = 0x20;
const COMMENT_END = /--!?>/g;

/** Elements that hold no tags, and where each ends. */
const TEXT_ENDS = new Map(
  ['script', 'style', 'title', 'textarea'].map((name) => [name, new RegExp(`</${name}[\\s/>]`, 'gi')]),
);

const isLetter = (code: number): boolean => (code | 0x20) >= 0x61 && (code | 0x20) <= 0x7a;

class Scanner {
  readonly builder: TreeBuilder;
  tags = 0;
  private at = 0;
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
    for (let at = this.find('<', this.at); at < this.source.length; at = this.find('<', at + 1)) {
      const next = this.source.charCodeAt(at + 1);
      if (next === SLASH || this.startsName(next) || next === 0x21 || next === 0x3f) return at;
    }
    return this.source.length;
  }

  private find(text: string, from: number): number {
    const at = this.source.indexOf(text, from);
    return at < 0 ? this.source.length : at;
  }

  private text(end: number, isRaw = false): void {
    const text = this.source.slice(this.at, end);
    this.builder.text(!isRaw && text.includes('&') ? decodeHTML(text) : text);
    this.at = end;
  }

  private skipSpace(): number {
    while (this.source.charCodeAt(this.at) <= SPACE) this.at++;
    return this.source.charCodeAt(this.at);
  }

  /** Takes its first character whatever that is, so that scanning always moves on. */
  private name(): string {
    const { source, at: start } = this;
    let end = start;
    let code = source.charCodeAt(end);
    let isLowerCase = true;
    do {
      if (code < 0x5b) isLowerCase = false;
      code = source.charCodeAt(++end);
    } while (code > SPACE && code !== GREATER && code !== SLASH && code !== EQUALS);
    this.at = end;
    const name = source.slice(start, end);
    return isLowerCase || this.isXml ? name : name.toLowerCase();
  }

  private endTag(): void {
    this.at += 2;
    if (this.startsName(this.source.charCodeAt(this.at))) this.builder.close(this.name());
    if (this.source.charCodeAt(this.at) !== GREATER) this.at = this.find('>', this.at);
    this.at++;
  }

  private startTag(): void {
    this.at++;
    const name = this.name();
    const attributes: Attribute[] = [];
    let selfClosing = false;
    for (let code = this.skipSpace(); code !== GREATER && this.at < this.source.length; code = this.skipSpace()) {
      selfClosing = code === SLASH && this.source.charCodeAt(this.at + 1) === GREATER;
      if (code === SLASH) this.at++;
      else this.attribute(attributes);
    }
    this.at++;
    this.tags += attributes.length;
    this.builder.open(name, attributes, selfClosing);
    if (!selfClosing && !this.isXml && name.length >= 5) this.textContent(name);
  }

  private attribute(attributes: Attribute[]): void {
    const name = this.name();
    const value = this.skipSpace() === EQUALS ? this.attributeValue() : BOOLEAN_ATTRIBUTES.has(name) ? name : null;
    if (attributes.length >= MAX_ATTRIBUTES) return;
    for (const earlier of attributes) if (earlier.name === name) return;
    attributes.push({ name, value });
  }

  private attributeValue(): string {
    const { source } = this;
    this.at++;
    const quote = this.skipSpace();
    const isQuoted = quote === DOUBLE_QUOTE || quote === SINGLE_QUOTE;
    const start = isQuoted ? this.at + 1 : this.at;
    let end = isQuoted ? this.find(quote === DOUBLE_QUOTE ? '"' : "'", start) : start;
    if (!isQuoted) while (source.charCodeAt(end) > SPACE && source.charCodeAt(end) !== GREATER) end++;
    this.at = isQuoted ? end + 1 : end;
    const value = source.slice(start, end);
    return value.includes('&') ? decodeHTMLAttribute(value) : value;
  }

  private textContent(name: string): void {
    const ending = TEXT_ENDS.get(name);
    if (!ending || this.neverEnded.has(name)) return;
    ending.lastIndex = this.at;
    const isRaw = RAW_TEXT_TAGS.has(name);
    const end = ending.exec(this.source)?.index ?? (isRaw ? this.source.length : undefined);
    // A title that is never closed does not swallow the page.
    if (end === undefined) this.neverEnded.add(name);
    else if (end > this.at) this.text(end, isRaw);
  }

  private declaration(): void {
    const { source, at } = this;
    if (source.startsWith('<!--', at)) {
      COMMENT_END.lastIndex = at + 2;
      const ending = COMMENT_END.exec(source);
      if (ending) this.builder.comment(source.slice(at + 4, ending.index));
      this.at = ending ? COMMENT_END.lastIndex : source.length;
    } else if (this.isXml && source.startsWith('<![CDATA[', at)) {
      this.at += '<![CDATA['.length;
      this.text(this.find(']]>', at), true);
      this.at += ']]>'.length;
    } else {
      this.at = this.find('>', at) + 1;
    }
  }
}

/** Never fails: past a limit, it gives what it read and says so. */
export function parseMarkup(source: string, isXml = false): Markup {
  const scanner = new Scanner(source, isXml);
  scanner.scan();
  const errors: string[] = [];
  if (scanner.builder.flattened) errors.push(`nested more than ${MAX_DEPTH} deep; deeper elements were flattened`);
  if (scanner.tags > MAX_TAGS) errors.push(`more than ${MAX_TAGS} tags and attributes; the rest were not read`);
  return { root: scanner.builder.finish(), errors };
}
