import { prepareAll, type Statements } from '../statements.js';
import { contentOfItems, digestOf, MAX_ITEM_TEXT } from './page-content.js';
import type { PageStore } from './page-store.js';

export interface SourceFile {
  readonly id: number;
  readonly path: string;
  /** How many have been indexed. */
  readonly lines: number;
  readonly complete: 0 | 1;
}

export interface PublishedPage {
  readonly identity: string;
  readonly url: string;
  readonly fetchedAt: number;
  readonly items: Record<string, unknown>[];
}

interface Known {
  readonly id: number;
  readonly fetchedAt: number;
  readonly file: number | null;
}

const STATEMENTS = {
  known: `SELECT id, fetched_at AS fetchedAt, source_file AS file FROM pages WHERE identity = ? AND spider = ?`,
  put: `INSERT INTO pages (spider, identity, url, tags, language, stored_at, fetched_at, checked_at, source_file, digest,
      title, text, markdown)
    VALUES (:spider, :identity, :url, :tags, :language, :fetchedAt, :fetchedAt, :fetchedAt, :file, :digest, :title, :text,
      :markdown)
    ON CONFLICT DO UPDATE SET language = :language, stored_at = :fetchedAt, fetched_at = :fetchedAt,
      checked_at = :fetchedAt, gone_at = NULL, final_url = NULL, source_file = :file, digest = :digest, title = :title,
      text = :text, markdown = :markdown`,
  append: `UPDATE pages SET text = text || char(10, 10) || :text, digest = :digest
    WHERE id = :id AND length(text) < ${MAX_ITEM_TEXT}`,
  gone: 'UPDATE pages SET gone_at = :at WHERE identity = :identity AND spider = :spider AND gone_at IS NULL AND fetched_at < :at',
  advance: 'UPDATE source_files SET lines = ?, complete = ? WHERE id = ? AND lines = ? AND NOT complete',
};

/** Keeps the newest version of each page that one spider has published. */
export class ItemIndex {
  readonly #pages: PageStore;
  readonly #spider: string;
  readonly #tags: string;
  readonly #sql: Statements<typeof STATEMENTS>;

  constructor(pages: PageStore, spider: string, tags: readonly string[]) {
    this.#pages = pages;
    this.#spider = spider;
    this.#tags = JSON.stringify(tags.toSorted());
    this.#sql = prepareAll(pages, STATEMENTS);
    if (pages.prepare('SELECT 1 FROM spiders WHERE name = ? AND tags = ?').get(spider, this.#tags)) return;
    pages
      .transaction(() => {
        pages.prepare('INSERT OR REPLACE INTO spiders VALUES (?, ?)').run(spider, this.#tags);
        pages.prepare('UPDATE pages SET tags = ? WHERE spider = ?').run(this.#tags, spider);
      })
      .immediate();
  }

  unread(paths: readonly string[]): string[] {
    const sql = 'SELECT path FROM source_files WHERE spider = ? AND complete';
    const read = new Set(this.#pages.prepare<[string], string>(sql).pluck().all(this.#spider));
    return paths.filter((path) => !read.has(path));
  }

  sourceFile(path: string): SourceFile {
    const sql = `INSERT INTO source_files (spider, path) VALUES (?, ?) ON CONFLICT DO UPDATE SET path = path
      RETURNING id, path, lines, complete`;
    return this.#pages.prepare(sql).get(this.#spider, path) as SourceFile;
  }

  /** Takes the pages between two points of a file. False when another process got there first. */
  add(from: SourceFile, to: SourceFile, found: Iterable<PublishedPage>): boolean {
    const commit = this.#pages.transaction((): boolean => {
      if (this.#sql.advance.run(to.lines, to.complete, from.id, from.lines).changes === 0) return false;
      for (const page of found) this.#put(page, from.id);
      return true;
    });
    return commit.immediate();
  }

  /** Takes the identity of each page that the spider's crawls have found gone, and the time. */
  markGone(pages: readonly (readonly [string, number | null])[]): void {
    const mark = (): void => {
      for (const [identity, at] of pages) this.#sql.gone.run({ identity, at, spider: this.#spider });
    };
    this.#pages.transaction(mark).immediate();
  }

  #put({ identity, url, fetchedAt, items }: PublishedPage, file: number): void {
    const known = this.#sql.known.get(identity, this.#spider) as Known | undefined;
    if (known && known.file !== file && known.fetchedAt >= fetchedAt) return;
    const content = contentOfItems(items);
    const digest = digestOf(content);
    if (known?.file === file) {
      const text = [content.title, content.text].filter(Boolean).join('\n\n');
      this.#sql.append.run({ id: known.id, text, digest: `${digest}+` });
    } else {
      this.#sql.put.run({ ...content, identity, url, fetchedAt, file, digest, spider: this.#spider, tags: this.#tags });
    }
  }
}

/** Drops from the index the spiders whose data has been removed. */
export function keepSpiders(pages: PageStore, names: ReadonlySet<string>): void {
  for (const name of pages.prepare<[], string>('SELECT name FROM spiders').pluck().all()) {
    if (names.has(name)) continue;
    pages
      .transaction(() => {
        for (const table of ['pages', 'source_files']) pages.prepare(`DELETE FROM ${table} WHERE spider = ?`).run(name);
        pages.prepare('DELETE FROM spiders WHERE name = ?').run(name);
      })
      .immediate();
  }
}
