import type { Dataset } from '../open-dataset.js';
import { itemsInFile, parseItem } from '../queries/item-batches.js';
import { prepareAll, type Statements } from '../statements.js';
import { RecordFinder } from './find-record.js';
import { fingerprintOf, hasChanged, isEdition } from './fingerprint.js';
import type { PageRecord } from './records.js';
import type { Finding } from './recrawl-log.js';
import { MOST_CHANGED_ALIKE } from './walls.js';
import { type Absences, isWithdrawn } from './withdrawal.js';

const FOUND = 'checked_at = :at, gone_at = NULL, missing_since = NULL, failed_reads = 0';

const STATEMENTS = {
  publishedAt: 'SELECT finished_at FROM crawls WHERE id = (SELECT crawl FROM records WHERE id = ?)',
  addChange: 'INSERT INTO changes (record, op, url, at, items) VALUES (:id, :op, :url, :now, :items)',
  found: `UPDATE records SET ${FOUND} WHERE id = :id`,
  changed: `UPDATE records SET ${FOUND}, recrawled = :change, recipe = :recipe, etag = NULL, last_modified = NULL,
    digest = :digest, title = :title, text = :text, rest = :rest, sketch = :sketch, dated_at = :datedAt WHERE id = :id`,
  move: 'UPDATE OR IGNORE records SET identity = :identity, url = :url WHERE id = :id',
  addAddress: 'REPLACE INTO harvested (identity, record) VALUES (:identity, :id)',
  gone: 'UPDATE records SET gone_at = :now, checked_at = :at, missing_since = NULL WHERE id = :id',
  missing: 'UPDATE records SET missing_since = coalesce(missing_since, :at) WHERE id = :id',
  askAgain: 'UPDATE records SET failed_reads = 1 WHERE id = :id',
};

/** Takes one recrawl's findings into the records. Taking them a second time changes nothing. */
export class RecrawlTaker {
  readonly #dataset: Dataset;
  readonly #finder: RecordFinder;
  readonly #sql: Statements<typeof STATEMENTS>;
  readonly #absences: { -readonly [Key in keyof Absences]: number } = { missing: 0, present: 0 };
  readonly #pagesByText = new Map<string, Set<number>>();
  #doubted = 0;

  constructor(dataset: Dataset) {
    this.#dataset = dataset;
    this.#finder = new RecordFinder(dataset);
    this.#sql = prepareAll(dataset, STATEMENTS);
  }

  /** Returns how many missing pages were too many to be believed gone. */
  async take(log: string): Promise<number> {
    for await (const lines of itemsInFile(log)) this.#forEach(lines, this.#count);
    const apply = this.#dataset.transaction((lines: readonly string[]): void => {
      this.#dataset.exec('UPDATE memory SET recrawls = recrawls + 1');
      this.#forEach(lines, this.#apply);
    });
    for await (const lines of itemsInFile(log)) apply.immediate(lines);
    return this.#doubted;
  }

  /** What became of a page's former address, or of a copy, says nothing of the page. */
  #forEach(lines: readonly string[], work: (finding: Finding, record: PageRecord) => void): void {
    for (const finding of lines.map(parseItem) as (Finding | null)[]) {
      const record = finding && this.#finder.behind(finding.url);
      if (record && [finding.url, finding.landing].map(this.#finder.identityOf).includes(record.identity)) {
        work.call(this, finding, record);
      }
    }
  }

  #count({ isMissing, items }: Finding, record: PageRecord): void {
    if (!isMissing) this.#absences.present += 1;
    else if (record.goneAt === null) this.#absences.missing += 1;
    const text = items && fingerprintOf(items).text;
    if (text) this.#pagesByText.set(text, (this.#pagesByText.get(text) ?? new Set<number>()).add(record.id));
  }

  #apply(finding: Finding, record: PageRecord): void {
    const { at, isMissing, items } = finding;
    const values = { id: record.id, url: record.url, at, now: Date.now() };
    const publishedAt = this.#sql.publishedAt.pluck().get(record.id) as number | undefined;
    if (at <= Math.max(record.checkedAt, publishedAt ?? 0) || (isMissing && record.goneAt !== null)) return;
    if (items) this.#applyItems(finding, items, record);
    else if (!isMissing) this.#sql.found.run(values);
    else if (isWithdrawn(this.#absences, record.missingSince, at)) {
      this.#sql.addChange.run({ ...values, op: 'gone', items: null });
      this.#sql.gone.run(values);
    } else {
      this.#sql.missing.run(values);
      this.#doubted += 1;
    }
  }

  #applyItems({ landing, at, recipe }: Finding, items: NonNullable<Finding['items']>, record: PageRecord): void {
    const fingerprint = fingerprintOf(items);
    const identity = this.#finder.identityOf(landing);
    const hasMoved = identity !== record.identity;
    const values = { id: record.id, url: hasMoved ? landing : record.url, identity, at, now: Date.now(), recipe };
    const isChanged = record.goneAt !== null || hasChanged(record, fingerprint, record.recipe === recipe);
    const isWall =
      isChanged &&
      (fingerprint.rest ?? fingerprint.title) !== null &&
      (this.#pagesByText.get(fingerprint.text)?.size ?? 0) > MOST_CHANGED_ALIKE;
    if (isWall || (hasMoved && !(isEdition(record, fingerprint) && this.#sql.move.run(values).changes > 0))) {
      // A crawl knows more of the site, and has the checks.
      this.#sql.askAgain.run(values);
      return;
    }
    if (hasMoved) this.#sql.addAddress.run(values);
    if (!isChanged) {
      this.#sql.found.run(values);
      return;
    }
    const lines = items.map((item) => JSON.stringify(item)).join('\n');
    const added = this.#sql.addChange.run({ ...values, op: record.goneAt === null ? 'changed' : 'new', items: lines });
    this.#sql.changed.run({ ...values, ...fingerprint, change: added.lastInsertRowid });
  }
}
