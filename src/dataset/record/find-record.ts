import { canonicalUrl } from '../../extract/canonical-url.js';
import { cleanIdentity } from '../../extract/links/clean-url.js';
import type { Dataset } from '../open-dataset.js';
import { prepareAll, type Statements } from '../statements.js';
import { type PageRecord, RECORD } from './records.js';

/** An entry of a JSON answer that gave this address as its own. */
export const ENTRY_AT = `(identity >= :identity || '#entry=' AND identity < :identity || '#entry>')`;

const STATEMENTS = {
  behind: `${RECORD} WHERE id = coalesce((SELECT id FROM records WHERE identity = :identity),
    (SELECT record FROM harvested WHERE identity = :identity), (SELECT record FROM forgotten_addresses WHERE identity = :identity),
    (SELECT id FROM records WHERE ${ENTRY_AT}))`,
  recrawled: 'SELECT items FROM changes WHERE id = (SELECT recrawled FROM records WHERE id = ?)',
};

/** How a spider's file spells the identity of a URL, which depends on CLEAN_URLS at its last start. */
export function identitiesIn(dataset: Dataset): (url: string) => string {
  return dataset.prepare('SELECT cleaning FROM memory').pluck().get() ? cleanIdentity : canonicalUrl;
}

export function goneRecords(dataset: Dataset): Pick<PageRecord, 'url' | 'goneAt'>[] {
  return dataset.prepare<[], PageRecord>('SELECT url, gone_at AS goneAt FROM records WHERE gone_at IS NOT NULL').all();
}

/** Finds a page's record by any address that it has had. */
export class RecordFinder {
  readonly identityOf: (url: string) => string;
  readonly #sql: Statements<typeof STATEMENTS>;

  constructor(dataset: Dataset) {
    this.identityOf = identitiesIn(dataset);
    this.#sql = prepareAll(dataset, STATEMENTS);
  }

  behind(url: string): PageRecord | undefined {
    return this.#sql.behind.get({ identity: this.identityOf(url) }) as PageRecord | undefined;
  }

  /** Lines of JSON, where a recrawl has found newer items than any file has. */
  recrawledItems({ id }: Pick<PageRecord, 'id'>): string[] | undefined {
    return (this.#sql.recrawled.pluck().get(id) as string | undefined)?.split('\n');
  }
}
