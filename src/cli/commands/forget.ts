import type { Command } from 'commander';
import type { Forgetting, PageChoice } from '../../app/operate/forget-pages.js';
import { UserError } from '../../errors/user-error.js';
import { counted, grouped } from '../../text/wording.js';
import { inWorkspace, subcommand } from '../command-context.js';
import { wholeNumber } from '../option-values.js';

const SHOWN_URLS = 20;

interface Flags {
  url?: string[];
  match?: string;
  crawl?: number;
  all?: boolean;
  dryRun?: boolean;
}

function choiceOf({ url, match, crawl, all }: Flags): PageChoice {
  const choices: PageChoice[] = [
    ...(url ? [{ urls: url }] : []),
    ...(match ? [{ match }] : []),
    ...(crawl === undefined ? [] : [{ crawl }]),
    ...(all ? [{ all }] : []),
  ];
  const [only] = choices;
  if (!only || choices.length > 1) throw new UserError('say which pages with one of --url, --match, --crawl and --all');
  return only;
}

function lines({ project, spider, dryRun, pages, urls }: Forgetting): string[] {
  if (pages === 0) return [`${project}/${spider} remembers no such page, so nothing was forgotten.`];
  const what = `${counted(pages, 'page')} of ${project}/${spider}`;
  return [
    dryRun ? `Would forget ${what}:` : `Forgot ${what}, to be fetched again by its next crawl:`,
    ...urls.slice(0, SHOWN_URLS).map((url) => `  ${url}`),
    ...(pages > SHOWN_URLS ? [`  and ${grouped(pages - SHOWN_URLS)} more`] : []),
  ];
}

export function register(program: Command): void {
  subcommand(program, 'forget <project> <spider>', 'have the next crawl fetch pages again, and replace their items', [
    'crawlctl forget news bbc --url https://news.example/articles/1',
    'crawlctl forget news bbc --match /2025/10/ --dry-run',
    'crawlctl forget news bbc --crawl 12',
  ])
    .option('--url <url>', 'this page; may be repeated', (url: string, others: string[] = []) => [...others, url])
    .option('--match <pattern>', 'the pages whose URL has this regular expression')
    .option('--crawl <id>', 'the pages whose items this crawl published', wholeNumber)
    .option('--all', 'every page')
    .option('--dry-run', 'list the pages, and change nothing')
    .action((project: string, spider: string, flags: Flags, command: Command) =>
      inWorkspace(command, 'amend', async ({ workspace, store, print }) => {
        const { forgetPages } = await import('../../app/operate/forget-pages.js');
        const done = await forgetPages(workspace, store, { project, spider }, choiceOf(flags), flags.dryRun === true);
        print(done, () => lines(done));
      }),
    );
}
