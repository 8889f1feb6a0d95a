import { spawn } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { CRAWLCTL, PARALLEL_CRAWL } from '../workspace.js';

async function json(program, words, home) {
  const child = spawn(program, [...words, '--json'], { cwd: home, stdio: ['ignore', 'pipe', 'ignore'] });
  return JSON.parse(await text(child.stdout));
}

export const crawlctl = (home, ...words) => json(CRAWLCTL, words, home);

/** `add` alone makes the spider. The project only lifts the rate limit. */
export async function addSite(home, url) {
  mkdirSync(join(home, 'projects/news'), { recursive: true });
  const settings = { MAX_PAGES_PER_SECOND: 0, AUTOTHROTTLE_ENABLED: false, CONCURRENT_REQUESTS_PER_DOMAIN: 4 };
  writeFileSync(join(home, 'projects/news/project.json'), JSON.stringify({ settings }));
  await crawlctl(home, 'add', 'news', url, '--name', 'site');
}

/** Runs the project once. `alarms` has its failure and its warnings. */
export async function night(home) {
  const { jobs } = await json(PARALLEL_CRAWL, ['news'], home);
  const [{ outcome, detail, warnings }] = jobs;
  const alarms = [...(outcome === 'ok' ? [] : [detail]), ...warnings.map(({ message }) => message)];
  const lines = outcome === 'ok' ? readFileSync(join(home, 'data/news/site/latest.jsonl'), 'utf8').split('\n') : [];
  return { alarms, items: lines.filter(Boolean).map((line) => JSON.parse(line)) };
}
