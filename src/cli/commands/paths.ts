import type { Command } from 'commander';
import type { PathQuery } from '../../app/inspect/crawl-urls.js';
import type { PathNode, PathTree } from '../../model/crawl-views.js';
import { readableUrl } from '../../text/readable-url.js';
import { folderName } from '../../text/url-wording.js';
import { byteSize, counted, shortened } from '../../text/wording.js';
import { inWorkspace, subcommand } from '../command-context.js';
import { crawlOption } from '../crawl-option.js';
import { wholeNumber } from '../option-values.js';
import { crawlHeading } from '../print/crawl-wording.js';
import { type Cell, table } from '../print/table.js';

function rowsOf(node: PathNode, parent: string, indent: string): Cell[][] {
  const { prefix, urls, requests, bytes, items, errors, children, more } = node;
  const name = shortened(folderName(node, parent) || 'all sites', 80);
  return [
    [`${indent}${name}`, urls, requests, byteSize(bytes), items, errors],
    ...children.flatMap((child) => rowsOf(child, prefix, `${indent}  `)),
    ...(more > 0 ? [[`${indent}  and ${counted(more, 'smaller folder')}`, '', '', '', '', '']] : []),
  ];
}

function treeLines(tree: PathTree): string[] {
  const { root } = tree;
  if (root.urls === 0) return [...crawlHeading(tree), `No URLs${root.prefix && ` under ${readableUrl(root.prefix)}`}`];
  const [site] = root.children;
  const top = root.prefix === '' && site?.urls === root.urls ? site : root;
  const folders = table(['PATH', 'URLS', 'REQUESTS', 'BYTES', 'ITEMS', 'ERRORS'], rowsOf(top, '', ''));
  return [...crawlHeading(tree), ...folders];
}

export function register(program: Command): void {
  subcommand(
    program,
    'paths <project> <spider> [prefix]',
    "a tree of a crawl's folders, with URLs, requests, bytes, items and errors",
    ['crawlctl paths news bbc', 'crawlctl paths news bbc /sport --depth 3'],
  )
    .option('--depth <n>', 'levels of folders (default: 2)', wholeNumber)
    .option('--limit <n>', 'folders to show in each, those with the most requests first (default: 10)', wholeNumber)
    .addOption(crawlOption())
    .action(
      (project: string, spider: string, prefix: string | undefined, options: Partial<PathQuery>, command: Command) =>
        inWorkspace(command, 'look', async ({ workspace, store, print }) => {
          const { crawlPaths } = await import('../../app/inspect/crawl-urls.js');
          const tree = await crawlPaths(workspace, store, { ...options, project, spider, prefix });
          print(tree, () => treeLines(tree));
        }),
    );
}
