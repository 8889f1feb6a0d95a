import { decodeHTML, decodeHTMLAttribute } from 'entities/decode';
import { QuoteType, Tokenizer, type TokenizerCallbacks } from 'htmlparser2';
import type { Attribute, PageNode } from '../../../spiders/compile/page-tree.js';
import { BOOLEAN_ATTRIBUTES, RAW_TEXT_TAGS } from './tag-rules.js';
import { MAX_DEPTH, TreeBuilder } from './tree-builder.js';

export const MAX_TAGS = 500_000;
const MAX_ATTRIBUTES = 256;

export interface Markup {
  readonly root: PageNode;
  /** The limits that the page passed. */
  readonly errors: string[];
}

class TokenListener implements TokenizerCallbacks {
  readonly builder: TreeBuilder;
  readonly tokenizer: Tokenizer;
  tags = 0;
  private tagName = '';
  private attributes: Attribute[] = [];
  private attributeName = '';
  private attributeValue = '';

  constructor(
    private readonly source: string,
    private readonly isXml: boolean,
  ) {
    this.builder = new TreeBuilder(isXml);
    // Left to decode entities, the tokenizer cannot skip over text.
    this.tokenizer = new Tokenizer({ xmlMode: isXml, decodeEntities: false, recognizeSelfClosing: true }, this);
  }

  ontext(start: number, end: number): void {
    const text = this.source.slice(start, end);
    this.builder.text(text.includes('&') && !RAW_TEXT_TAGS.has(this.builder.current.name) ? decodeHTML(text) : text);
  }

  onopentagname(start: number, end: number): void {
    this.tagName = this.name(start, end);
    this.attributes = [];
  }

  onattribname(start: number, end: number): void {
    this.attributeName = this.name(start, end);
    this.attributeValue = '';
  }

  onattribdata(start: number, end: number): void {
    this.attributeValue += this.source.slice(start, end);
  }

  onattribend(quote: QuoteType): void {
    const { attributes, attributeName: name, attributeValue: written } = this;
    if (attributes.length >= MAX_ATTRIBUTES) return;
    for (const earlier of attributes) if (earlier.name === name) return;
    if (quote === QuoteType.NoValue) attributes.push({ name, value: BOOLEAN_ATTRIBUTES.has(name) ? name : null });
    else attributes.push({ name, value: written.includes('&') ? decodeHTMLAttribute(written) : written });
  }

  onopentagend(): void {
    this.builder.open(this.tagName, this.attributes, false);
    this.count(1 + this.attributes.length);
  }

  onselfclosingtag(): void {
    this.builder.open(this.tagName, this.attributes, true);
    this.count(1 + this.attributes.length);
  }

  onclosetag(start: number, end: number): void {
    this.builder.close(this.name(start, end));
    this.count(1);
  }

  oncomment(start: number, end: number, endOffset: number): void {
    this.builder.comment(this.source.slice(start, end - endOffset));
    this.count(1);
  }

  oncdata(start: number, end: number, endOffset: number): void {
    if (this.isXml) this.builder.text(this.source.slice(start, end - endOffset));
    this.count(1);
  }

  onattribentity(): void {}
  ontextentity(): void {}
  ondeclaration(): void {}
  onprocessinginstruction(): void {}
  onend(): void {}

  private name(start: number, end: number): string {
    const name = this.source.slice(start, end);
    return this.isXml ? name : name.toLowerCase();
  }

  private count(tags: number): void {
    this.tags += tags;
    if (this.tags > MAX_TAGS) this.tokenizer.pause();
  }
}

/** Never fails: past a limit, it gives what it read and says so. */
export function parseMarkup(source: string, isXml = false): Markup {
  const listener = new TokenListener(source, isXml);
  listener.tokenizer.write(source);
  listener.tokenizer.end();
  const errors: string[] = [];
  if (listener.builder.flattened) errors.push(`nested more than ${MAX_DEPTH} deep; deeper elements were flattened`);
  if (listener.tags > MAX_TAGS) errors.push(`more than ${MAX_TAGS} tags and attributes; the rest were not read`);
  return { root: listener.builder.finish(), errors };
}
