import { stringify } from 'csv-stringify/sync';
import { quoteLongIntegers } from '../../dataset/exact-json.js';
import { type ItemBatches, parseItem } from '../../dataset/queries/item-batches.js';
import { UserError } from '../../errors/user-error.js';
import { grouped, shortened } from '../../text/wording.js';

// Excel's limits. A longer cell spills into the rows below it.
export const MAX_CELL_LENGTH = 32_767;
const MAX_COLUMNS = 16_384;

const LAST_COLUMNS = ['spider_name', 'scraped_at'];
const FORMULA = /^(?:[\t\r\n]|\s*[=+\-@＝＋－＠])/;
const PLAIN_NEGATIVE = /^-\d+(?:[.,]\d+)?$/;

/** Turns items into CSV that a spreadsheet opens as it is, and that runs nothing. A raw one is for programs, and exact. */
export class CsvSheet {
  cutCells = 0;
  #columns: readonly string[] | undefined;
  readonly #delimiter: string;
  readonly #isRaw: boolean;

  constructor(columns: readonly string[] | undefined, delimiter = ',', isRaw = false) {
    this.#isRaw = isRaw;
    this.#columns = columns;
    this.#delimiter = delimiter;
  }

  /** Starts with the byte order mark, without which Excel does not read UTF-8. */
  async header(items: ItemBatches): Promise<string> {
    this.#columns ??= await columnsOf(items);
    return this.#columns.length === 0 ? '' : `${this.#isRaw ? '' : '\ufeff'}${this.#text([this.#columns])}`;
  }

  rows(lines: readonly string[]): string {
    return this.#text(lines.map(exactItem).map((item) => this.#columns?.map((column) => item[column]) ?? []));
  }

  #text(rows: readonly (readonly unknown[])[]): string {
    const cells = rows.map((row) => row.map((value) => this.#cell(value)));
    // A spreadsheet may split at any of these, whichever one was meant.
    return stringify(cells, { delimiter: this.#delimiter, record_delimiter: 'windows', quoted_match: /[,;\t\r\n]/ });
  }

  #cell(value: unknown): string {
    if (value === null || value === undefined) return '';
    const text = typeof value === 'string' ? value : JSON.stringify(value);
    if (this.#isRaw) return text;
    const safe = typeof value === 'string' && FORMULA.test(text) && !PLAIN_NEGATIVE.test(text) ? `'${text}` : text;
    if (safe.length > MAX_CELL_LENGTH) this.cutCells += 1;
    return shortened(safe, MAX_CELL_LENGTH);
  }
}

/** An integer too long for a JavaScript number, such as an id from a Python spider, becomes text and keeps its digits. */
export function exactItem(line: string): Record<string, unknown> {
  const item = parseItem(quoteLongIntegers(line));
  // A column may be called `constructor`.
  return Object.assign(Object.create(null), item);
}

async function columnsOf(items: ItemBatches): Promise<string[]> {
  const names = new Set<string>();
  for await (const lines of items) {
    for (const line of lines) for (const name of Object.keys(parseItem(line) ?? {})) names.add(name);
    if (names.size > MAX_COLUMNS) {
      throw new UserError(`the items have over ${grouped(MAX_COLUMNS)} fields; choose some with --fields`);
    }
  }
  const place = (name: string): number => (name === 'url' ? -1 : LAST_COLUMNS.indexOf(name) + 1);
  return [...names].sort((one, other) => place(one) - place(other));
}
