import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { forgetChosen, startChoosing } from '../../dataset/forget.js';
import { type Dataset, datasetFile, openDataset } from '../../dataset/open-dataset.js';
import { itemsInFile, parseItem } from '../../dataset/queries/item-batches.js';
import { publishedFiles } from '../../dataset/queries/published-files.js';
import { ENTRY_AT, identitiesIn } from '../../dataset/record/find-record.js';
import { explainStorageFault } from '../../errors/storage-fault.js';
import { errorMessage, UserError } from '../../errors/user-error.js';
import type { Workspace } from '../../model/workspace.js';
import type { Store } from '../../store/store.js';
import type { SpiderName } from '../../text/names.js';
import { compilePattern } from '../../text/pattern.js';
import { withoutPasswords } from '../../text/printable.js';
import { markOf, withoutMark } from '../../text/url-marks.js';
import { withoutLogin } from '../../text/web-url.js';
import { typedUrl } from '../inspect/typed-url.js';
import { withSpiderClaimed } from './claim-spider.js';
import { folderOf } from './held-crawls.js';

const MOST_LISTED = 1000;
/** A longer value is no field of a listing's row. */
const LONGEST_KEPT_VALUE = 500;
const REMEMBERED = '(SELECT identity FROM harvested UNION SELECT identity FROM lost_pages)';

export type PageChoice =
  | { readonly urls: readonly string[] }
  | { readonly match: string }
  | { readonly crawl: number }
  | { readonly all: true };

export interface Forgetting extends SpiderName {
  readonly dryRun: boolean;
  readonly pages: number;
  /** The first 1,000. */
  readonly urls: readonly string[];
}

/** Makes the spider's next crawl fetch these pages again. */
export async function forgetPages(
  workspace: Workspace,
  store: Store,
  name: SpiderName,
  choice: PageChoice,
  dryRun: boolean,
): Promise<Forgetting> {
  const { project, spider } = name;
  const folder = folderOf(workspace, project, spider);
  if (!existsSync(datasetFile(folder))) {
    throw new UserError(`${project}/${spider} has no crawl, so there is nothing to forget; see crawlctl stats`);
  }
  const work = async (): Promise<Forgetting> => {
    const dataset = openDataset(folder);
    try {
      if (!dataset.prepare('SELECT 1 FROM pages UNION ALL SELECT 1 FROM harvested').get()) {
        throw new UserError(
          `no page of ${project}/${spider} is remembered here; a command keeps its own record of them`,
        );
      }
      startChoosing(dataset);
      await choose(dataset, folder, choice);
      await describeChosen(dataset, folder);
      if (!dryRun) dataset.transaction(forgetChosen).immediate(dataset, null);
      const pages = dataset.prepare<[], number>('SELECT count(*) FROM chosen').pluck().get() ?? 0;
      const urls = dataset
        .prepare<[], string>(`SELECT url FROM chosen ORDER BY url LIMIT ${MOST_LISTED}`)
        .pluck()
        .all();
      return { project, spider, dryRun, pages, urls: urls.map(withoutPasswords) };
    } catch (error) {
      throw explainStorageFault(error, datasetFile(folder));
    } finally {
      dataset.close();
    }
  };
  return dryRun ? work() : withSpiderClaimed(workspace, store, name, work);
}

async function choose(dataset: Dataset, folder: string, choice: PageChoice): Promise<void> {
  const where = (isWanted: (identity: string) => boolean): void => {
    dataset.function('is_wanted', (identity) => Number(isWanted(identity as string)));
    dataset.exec(
      `INSERT OR IGNORE INTO chosen (identity, url) SELECT identity, identity FROM ${REMEMBERED} WHERE is_wanted(identity)`,
    );
  };
  if ('all' in choice) where(() => true);
  else if ('match' in choice) {
    const pattern = patternOf(choice.match);
    where((identity) => pattern.test(identity));
  } else if ('urls' in choice) {
    const base = dataset.prepare<[], string>('SELECT url FROM pages ORDER BY id').pluck().get();
    const identityOf = identitiesIn(dataset);
    const bare = (url: string): string => identityOf(withoutLogin(url));
    const wanted = new Set(choice.urls.map((url) => bare(typedUrl(url, base) + markOf(url.trim()))));
    where((identity) => wanted.has(bare(identity)) || wanted.has(bare(withoutMark(identity))));
  } else await chooseCrawl(dataset, folder, choice.crawl);
  // The page that redirected to a wall is the one that has the article.
  dataset.exec(`INSERT OR IGNORE INTO chosen (identity, url) SELECT origin.identity, origin.url
    FROM pages JOIN pages AS origin ON origin.id = pages.redirected_from
    WHERE pages.identity IN (SELECT identity FROM chosen) AND origin.identity IN (SELECT identity FROM harvested)`);
}

function patternOf(text: string): RegExp {
  try {
    return compilePattern(text);
  } catch (error) {
    throw new UserError(`--match takes a regular expression, as a rule does: ${errorMessage(error)}`);
  }
}

/** Only the latest crawls keep their pages, so an older one is known by its file. */
async function chooseCrawl(dataset: Dataset, folder: string, crawl: number): Promise<void> {
  const sql = `SELECT output FROM crawls WHERE id = ? AND state = 'published'`;
  const output = dataset.prepare<[number], string>(sql).pluck().get(crawl);
  if (output === undefined)
    throw new UserError(`there is no published crawl ${crawl}; crawlctl stats PROJECT SPIDER lists the crawls`);
  const add = 'INSERT OR IGNORE INTO chosen (identity, url) SELECT identity, identity';
  if (dataset.prepare(`${add} FROM pages WHERE crawl = ? AND items > 0`).run(crawl).changes > 0) return;
  const file = join(folder, output);
  if (!existsSync(file))
    throw new UserError(`${file} is gone, so the pages of crawl ${crawl} are unknown; use --match or --all`);
  const addOne = dataset.prepare(`${add} FROM harvested WHERE identity = :identity OR ${ENTRY_AT}`);
  const identityOf = identitiesIn(dataset);
  for await (const { url } of itemsWithUrl([file])) addOne.run({ identity: identityOf(url) });
}

/** Gives each page the URL as its newest item spells it, so that the next item takes that one's place. */
async function describeChosen(dataset: Dataset, folder: string): Promise<void> {
  const isWaiting = dataset.prepare('SELECT 1 FROM chosen WHERE identity = ? AND fields IS NULL');
  const describe = dataset.prepare('UPDATE chosen SET url = ?, fields = ? WHERE identity = ?');
  const identityOf = identitiesIn(dataset);
  for await (const item of itemsWithUrl(publishedFiles(folder))) {
    const identity = identityOf(item.url);
    if (!isWaiting.get(identity)) continue;
    const short = Object.entries(item).filter(([, value]) => JSON.stringify(value).length <= LONGEST_KEPT_VALUE);
    describe.run(item.url, JSON.stringify(Object.fromEntries(short)), identity);
  }
}

async function* itemsWithUrl(files: readonly string[]): AsyncGenerator<{ url: string }> {
  for (const file of files) {
    for await (const lines of itemsInFile(file)) {
      for (const item of lines.map(parseItem)) if (typeof item?.url === 'string') yield { ...item, url: item.url };
    }
  }
}
