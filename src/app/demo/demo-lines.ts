import { relative } from 'node:path';
import { shellQuoted } from '../../fleet/command-template.js';
import { definitionsDir, type Workspace } from '../../model/workspace.js';
import { DEMO_PROJECT } from './samples.js';
import type { Demo } from './start-demo.js';

/** How to name a command so that it can be pasted: a checkout's commands are not on PATH. */
function commandLine(name: string, args: string, workspace: Workspace): string {
  const startedAs = relative('.', process.argv[1] ?? '');
  const home = relative('.', workspace.home) === '' ? '' : ` --home ${shellQuoted(workspace.home)}`;
  return `${startedAs === 'bin/crawlctl' ? 'bin/' : ''}${name} ${args}${home}`;
}

function shown(path: string): string {
  const nearby = relative('.', path);
  return nearby.startsWith('..') ? path : nearby;
}

export function siteLines({ sites, notices }: Demo, inbox?: string): string[] {
  const receivers = inbox ? [{ spider: 'inbox', origin: inbox, about: 'takes deliveries, and prints them here' }] : [];
  const rows = [...sites, ...receivers].map(
    ({ spider, origin, about }) => `  ${spider.padEnd(9)}${origin.padEnd(24)}${about}`,
  );
  return ['Sample sites, served on this machine:', ...rows, ...notices, ''];
}

/** A site that had to move is not where its definition says, so only `crawlctl demo` itself can crawl it. */
export function servingLines(demo: Demo, workspace: Workspace): string[] {
  const inPlace = demo.sites.filter(({ origin, usualOrigin }) => origin === usualOrigin).map(({ spider }) => spider);
  const moved = demo.sites.filter(({ spider }) => !inPlace.includes(spider));
  const names = moved.length + demo.notices.length === 0 ? [] : inPlace;
  const crawl = commandLine('parallel-crawl', [DEMO_PROJECT, ...names].join(' '), workspace);
  return [
    ...moved.map(
      ({ spider, usualOrigin }) => `${spider} has moved, since ${usualOrigin} is taken; its spider still looks there.`,
    ),
    ...(inPlace.length > 0 ? [`In another terminal: ${crawl}`] : []),
    'Ctrl-C stops the sites.',
  ];
}

export const REDESIGN_LINES: readonly string[] = [
  'The shop has a new design: its prices are now in .cost, and no longer in .price.',
];

export const SECOND_NIGHT_LINES: readonly string[] = [
  '',
  'Now a site changes, as real ones do.',
  ...REDESIGN_LINES,
  'Every page still loads. Crawling it again...',
];

export function reportHeadingLines(workspace: Workspace): string[] {
  return ['', `$ ${commandLine('crawlctl', `report ${DEMO_PROJECT}`, workspace)}`];
}

export const HELD_LINES: readonly string[] = [
  '',
  'The bad crawl was held back, so the published data still has its prices.',
  'The tutorial, docs/tutorial.md, shows how to mend the spider.',
];

export function nextStepLines(workspace: Workspace): string[] {
  const crawlctl = (args: string): string => `  ${commandLine('crawlctl', args, workspace)}`;
  return [
    '',
    `The spiders are in ${shown(definitionsDir(workspace, DEMO_PROJECT))}/, to copy and edit.`,
    'Keep the sites up, and run the fleet yourself from another terminal:',
    crawlctl('demo --serve'),
    'Crawl a site of your own:',
    crawlctl('add news https://news.example'),
    `  ${commandLine('parallel-crawl', 'news', workspace)}`,
  ];
}
