import type { Command } from 'commander';
import type { AddedSite } from '../../app/definitions/add-sites.js';
import type { PreviewedSite } from '../../app/definitions/preview-site.js';
import { UserError } from '../../errors/user-error.js';
import { checkedName } from '../../text/names.js';
import { type CommandContext, inWorkspace, subcommand } from '../command-context.js';
import { printLeftOut } from '../print/left-out.js';
import { previewLines } from '../print/site-preview.js';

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

async function preview(
  { workspace, print }: CommandContext,
  project: string,
  urls: string[],
  typedName?: string,
): Promise<void> {
  const { previewSite } = await import('../../app/definitions/preview-site.js');
  const name = typedName === undefined ? undefined : checkedName('spider', typedName);
  const [sites, errors]: [PreviewedSite[], string[]] = [[], []];
  for (const url of urls) {
    try {
      const site = await previewSite(workspace, project, url, { name });
      sites.push(site);
      if (site.articles.length === 0)
        errors.push(`${site.url}: no article was found; the pages that were passed over say why`);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      errors.push(error.message);
    }
  }
  print({ project, sites }, () => [...sites.flatMap(previewLines), 'Nothing was added; to add, leave out --preview.']);
  printLeftOut(errors);
}

export function register(program: Command): void {
  subcommand(program, 'add <project> <url...>', "write a spider that finds each site's articles", [
    'crawlctl add news https://news.example blog.example',
    'crawlctl add news https://news.example/science/ --name science',
    'crawlctl add news https://news.example/feed/ --preview',
  ])
    .option('--name <name>', "the spider's name, for one URL (default: from the address)")
    .option('--preview', 'read a few pages and show what a crawl would find; adds nothing')
    .action((typed: string, urls: string[], options: { name?: string; preview?: boolean }, command: Command) =>
      inWorkspace(command, options.preview ? 'look' : 'change', async (context) => {
        const { workspace, store, print } = context;
        const project = checkedName('project', typed);
        if (options.preview) return preview(context, project, urls, options.name);
        const { addSites } = await import('../../app/definitions/add-sites.js');
        const sites = await addSites(workspace, store, project, urls, options);
        printLeftOut(sites.flatMap(({ error }) => error ?? []));
        print({ project, sites }, () => siteLines(project, sites));
      }),
    );
}
