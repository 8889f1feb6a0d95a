import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { site } from '../fixtures/workspaces/site.js';
import { crawlctl, fixtures, parallelCrawl } from './commands.js';
import { serve } from './http-server.js';
import { scratch } from './scratch.js';

const folder = join(fixtures, 'workspaces');

/** The releases that left a workspace, oldest first. */
export const RELEASES = readdirSync(folder)
  .filter((name) => /^\d/.test(name))
  .sort((one, other) => one.localeCompare(other, 'en', { numeric: true }));

/** A copy of a release's workspace, whose commands run `minutesLater` than it was written, with its site up. */
export async function keptWorkspace(release: string, minutesLater = 10, from = folder) {
  const home = scratch();
  cpSync(join(from, release), home, { recursive: true });
  const written = JSON.parse(readFileSync(join(home, 'written.json'), 'utf8'));
  const { origin, requests } = await serve(
    site({ catalogue: 6, news: 6, prices: 3, archive: 8, guides: 3, manuals: 5 }),
  );
  const env = {
    SITE_PROXY_URL: origin,
    NODE_OPTIONS: `--require ${JSON.stringify(join(folder, 'clock.cjs'))}`,
    CLOCK_SHIFT_MS: String(Date.parse(written.at) + minutesLater * 60_000 - Date.now()),
  };

  function run(line: string) {
    const [program, ...args] = line.split(' ');
    return (program === 'crawlctl' ? crawlctl : parallelCrawl)(home, args, { env });
  }

  return {
    home,
    env,
    written,
    run,
    /** The document of a command that must succeed. */
    async json(line: string) {
      const { exitCode, stdout, stderr } = await run(`${line} --json`);
      expect(exitCode, stderr).toBe(0);
      return JSON.parse(stdout);
    },
    /** The pages of a section that the site has been asked for. */
    fetched: (section: string) =>
      requests.flatMap(({ path }) => new RegExp(`/${section}/(\\d+)$`).exec(path)?.[1] ?? []).join(' '),
  };
}
