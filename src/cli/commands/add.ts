import type { Command } from 'commander';
import type { AddedSite } from '../../app/definitions/add-sites.js';
import { checkedName } from '../../text/names.js';
import { inWorkspace, subcommand } from '../command-context.js';
import { printLeftOut } from '../print/left-out.js';

function siteLines(project: string, sites: readonly AddedSite[]): string[] {
  const lines = sites.flatMap(({ outcome, name, file, url }) => {
    if (outcome === 'added') return `Added ${name}: ${file}`;
    if (outcome === 'failed') return [];
    return `${name} exists already${file ? ` (${file})` : ''} and was left as it is; to add ${url} beside it, give --name`;
  });
  const added = sites.filter(({ outcome }) => outcome === 'added');
  if (added.length === 0) return lines;
  const run = `parallel-crawl ${project}${added.length === 1 ? ` ${added[0]?.name}` : ''}`;
  return [...lines, '', `Try it:    ${run} --limit 10`, `Crawl it:  ${run}`];
}

export function register(program: Command): void {
  subcommand(program, 'add <project> <url...>', 'write an incremental article spider for each site', [
    'crawlctl add news https://news.example blog.example',
    'crawlctl add news https://news.example/science/ --name science',
  ])
    .option('--name <name>', "the spider's name, for one URL (default: from the address)")
    .action((typed: string, urls: string[], options: { name?: string }, command: Command) =>
      inWorkspace(command, 'change', async ({ workspace, store, print }) => {
        const { addSites } = await import('../../app/definitions/add-sites.js');
        const project = checkedName('project', typed);
        const sites = await addSites(workspace, store, project, urls, options);
        printLeftOut(sites.flatMap(({ error }) => error ?? []));
        print({ project, sites }, () => siteLines(project, sites));
      }),
    );
}
