import { type Dataset, openForReading } from '../../dataset/open-dataset.js';
import type { QueuedPage } from '../../dataset/page.js';
import { RecordFinder } from '../../dataset/record/find-record.js';
import { fingerprintOf, hasChanged } from '../../dataset/record/fingerprint.js';
import { type PageRecord, recipeOf } from '../../dataset/record/records.js';
import { RecrawlLog } from '../../dataset/record/recrawl-log.js';
import { stampedItem } from '../../dataset/stamped-item.js';
import { urlCleanerOf } from '../../extract/links/clean-url.js';
import type { Fields } from '../../extract/page-reader.js';
import type { CrawlOrder } from '../../model/crawl-messages.js';
import { spiderDataDir } from '../../model/workspace.js';
import { entryOf } from './list-page.js';

/** A spider's records, as a recrawl of its pages reads them and adds to them. */
export class RecrawlRecord {
  readonly recipe: string;
  readonly log: RecrawlLog;
  readonly #spider: string;
  readonly #dataset: Dataset | null;
  readonly #finder: RecordFinder | null;
  readonly #clean: (url: string) => string;

  constructor({ workspace, project, definition }: CrawlOrder, spider: string, definitionHash: string) {
    const folder = spiderDataDir(workspace, project, spider);
    this.recipe = recipeOf(definitionHash);
    this.log = new RecrawlLog(folder);
    this.#spider = spider;
    this.#dataset = openForReading(folder);
    this.#finder = this.#dataset && new RecordFinder(this.#dataset);
    this.#clean = urlCleanerOf(definition);
  }

  behind(url: string): PageRecord | undefined {
    return this.#finder?.behind(url);
  }

  noteMissing(page: QueuedPage): void {
    this.log.add({ ...this.#factsOf(page), isMissing: true });
  }

  noteItems(page: QueuedPage, found: readonly Fields[]): void {
    const facts = this.#factsOf(page);
    const items = found.map((fields) => stampedItem(this.#spider, facts.landing, fields));
    const record = page.redirects === 0 ? this.behind(page.url) : undefined;
    const isSame = record?.goneAt === null && !hasChanged(record, fingerprintOf(items), record.recipe === this.recipe);
    this.log.add({ ...facts, isMissing: false, items: isSame ? undefined : items });
  }

  close(): void {
    this.#dataset?.close();
  }

  #factsOf(page: QueuedPage): { url: string; landing: string; at: number; recipe: string } {
    return { url: entryOf(page).url, landing: this.#clean(page.url), at: Date.now(), recipe: this.recipe };
  }
}
