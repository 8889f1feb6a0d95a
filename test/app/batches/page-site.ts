import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { listedPages } from '../../../src/app/batches/view-pages.js';
import { workspaceAt } from '../../../src/model/workspace.js';
import { crawlctl } from '../../support/commands.js';
import { serve } from '../../support/http-server.js';

export function article(title: string, text: string, language = 'en') {
  return `<html${language && ` lang="${language}"`}><head><title>${title}</title></head><body><nav><a href="/">Menu</a></nav>
    <article><h1>${title}</h1><p>${text} It goes on with <b>one more</b> sentence, as any article would.</p></article></body></html>`;
}

/** Serves `pages`, which the test may change: markup, a status, or a handler. */
export async function site(pages, host?: string) {
  const served = await serve((request, response) => {
    const page = pages[request.url] ?? 404;
    if (typeof page === 'function') return page(request, response);
    response.writeHead(typeof page === 'number' ? page : 200, { 'content-type': 'text/html' });
    response.end(typeof page === 'number' ? '' : page);
  }, host);
  const paths = () => served.requests.map(({ path }) => path).filter((path) => path !== '/robots.txt');
  return { ...served, paths, urls: (...wanted: string[]) => wanted.map((path) => served.origin + path) };
}

export const redirectTo = (location: string) => (_request, response) => response.writeHead(302, { location }).end();

export async function json(home: string, args: string[], options = {}) {
  const { stdout, stderr, exitCode } = await crawlctl(home, [...args, '--json'], options);
  if (stdout === '') throw new Error(stderr);
  return { ...JSON.parse(stdout), exitCode, stderr };
}

export const batch = (home: string, urls: string[], flags: string[] = [], env = {}) =>
  json(home, ['batch', '-', '--delay', '0', ...flags], { input: urls.join('\n'), env });

export const stored = (home: string, project = 'batch') => [...listedPages(workspaceAt(home), project)];
export const failedUrls = (home: string) => readFileSync(join(home, 'failed_urls.txt'), 'utf8');
