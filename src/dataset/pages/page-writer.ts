import type { Statement } from 'better-sqlite3';
import type { Labels } from '../../model/page-lists.js';
import { prepareAll, type Statements } from '../statements.js';
import { digestOf, type PageContent } from './page-content.js';
import type { PageStore } from './page-store.js';

export interface PageAddress {
  readonly identity: string;
  readonly url: string;
  readonly finalUrl: string | null;
  readonly loginUrl: string | null;
  readonly trusted: boolean;
}

const THIS_PAGE = 'identity = :identity AND spider = :spider';
const CONTENT = `final_url = :finalUrl, language = :language, fetched_at = :now, checked_at = :now, gone_at = NULL,
  digest = :digest, title = :title, text = :text, markdown = :markdown`;

const STATEMENTS = {
  digest: `SELECT digest FROM pages WHERE ${THIS_PAGE}`,
  store: `INSERT INTO pages (spider, identity, url, final_url, login_url, trusted, policy, tags, language, stored_at,
      fetched_at, checked_at, digest, title, text, markdown)
    VALUES (:spider, :identity, :url, :finalUrl, :loginUrl, :trusted, coalesce(:policy, 'permanent'), :tags, :language,
      :now, :now, :now, :digest, :title, :text, :markdown)
    ON CONFLICT DO UPDATE SET ${CONTENT}, stored_at = :now, login_url = :loginUrl, trusted = max(trusted, :trusted),
      policy = coalesce(:policy, policy), tags = (SELECT json_group_array(value) FROM
        (SELECT value FROM json_each(tags) UNION SELECT value FROM json_each(:tags) ORDER BY value))`,
  refresh: `UPDATE pages SET ${CONTENT} WHERE ${THIS_PAGE}`,
  fail: `UPDATE pages SET checked_at = :now, gone_at = coalesce(gone_at, :goneAt) WHERE ${THIS_PAGE}`,
};

/** Gathers changes and commits them together, so that the store is locked only briefly. Each can be repeated. */
export class PageWriter {
  readonly #pages: PageStore;
  readonly #spider: string;
  readonly #sql: Statements<typeof STATEMENTS>;
  #pending: [Statement, object][] = [];

  /** `spider` is null for listed pages. */
  constructor(pages: PageStore, spider: string | null) {
    this.#pages = pages;
    this.#spider = spider ?? '';
    this.#sql = prepareAll(pages, STATEMENTS);
  }

  /** Without labels it only refreshes, so that a page pruned in the meantime does not come back. */
  put(address: PageAddress, content: PageContent, labels: Labels | null): 'new' | 'changed' | 'unchanged' {
    const values = {
      ...address,
      ...content,
      spider: this.#spider,
      trusted: Number(address.trusted),
      policy: labels?.policy ?? null,
      tags: JSON.stringify(labels?.tags.toSorted() ?? []),
      digest: digestOf(content),
      now: Date.now(),
    };
    const before = this.#sql.digest.get(values) as { digest: string } | undefined;
    this.#pending.push([labels ? this.#sql.store : this.#sql.refresh, values]);
    if (!before) return 'new';
    return before.digest === values.digest ? 'unchanged' : 'changed';
  }

  /** The old content stays. */
  fail(identity: string, isGone: boolean): void {
    const now = Date.now();
    this.#pending.push([this.#sql.fail, { identity, spider: this.#spider, now, goneAt: isGone ? now : null }]);
  }

  flush(): void {
    if (this.#pending.length === 0) return;
    this.#pages
      .transaction(() => {
        for (const [statement, values] of this.#pending) statement.run(values);
      })
      .immediate();
    this.#pending = [];
  }
}
