import { existsSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';

type Environment = Readonly<Record<string, string | undefined>>;

/** The variables that activate the folder's `.venv`, if it has one. Cron activates none by itself. */
export function virtualEnvironment(home: string, env: Environment = process.env): Record<string, string> {
  const folder = join(home, '.venv');
  if (!existsSync(join(folder, 'bin'))) return {};
  return { VIRTUAL_ENV: folder, PATH: [join(folder, 'bin'), env.PATH ?? '/usr/bin:/bin'].join(delimiter) };
}

/** The variables with which Scrapy loads our plugin. This code runs from a bundle in dist/NAME/. */
export function scrapyEnvironment(home: string, env: Environment = process.env): Record<string, string> {
  const plugin = join(import.meta.dirname, '..', '..', 'scrapy-plugin');
  return {
    ...virtualEnvironment(home, env),
    PYTHONPATH: [env.PYTHONPATH, plugin].filter(Boolean).join(delimiter),
    PARALLEL_CRAWL_SCRAPY: '1',
  };
}

/** By the signs that Scrapy itself goes by. */
export function isInScrapyProject(folder: string): boolean {
  if (process.env.SCRAPY_SETTINGS_MODULE || existsSync(join(folder, 'scrapy.cfg'))) return true;
  return dirname(folder) !== folder && isInScrapyProject(dirname(folder));
}
