import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { measure } from './crawler/measure.js';

export const PARALLEL_CRAWL = join(import.meta.dirname, '../bin/parallel-crawl');
export const CRAWLCTL = join(import.meta.dirname, '../bin/crawlctl');

export const namesOf = (count) => Array.from({ length: count }, (_, index) => `spider_${index}`);

export async function inWorkspace(work) {
  const home = mkdtempSync(join(tmpdir(), 'parallel-crawl-bench-'));
  try {
    return await work(home);
  } finally {
    rmSync(home, { recursive: true, force: true });
  }
}

export function writeSpiders(home, project, names, definitionOf) {
  const folder = join(home, 'projects', project, 'spiders');
  mkdirSync(folder, { recursive: true });
  for (const [index, name] of names.entries()) {
    writeFileSync(join(folder, `${name}.json`), JSON.stringify(definitionOf(name, index)));
  }
}

/** Wall time too. */
export async function timed(command, cwd) {
  const began = performance.now();
  const cost = await measure(command, { cwd });
  return { ...cost, seconds: (performance.now() - began) / 1000 };
}

/** A definition of ordinary size, whose job is empty. */
export const emptySpider = (name) => ({
  start_urls: [`https://${name.replace('_', '-')}.example/`],
  sections: [{ match: ['/articles/'], extract: 'auto' }, { match: ['/section/'] }],
  command: 'true',
});

/** Copies the one run on record into each of the nights before it. */
export function repeatHistory(home, nights) {
  const database = new Database(join(home, 'data/parallel-crawl.db'));
  const first = database.prepare('SELECT id FROM runs').pluck().get();
  database.transaction(() => {
    for (const [table, key] of Object.entries({ runs: 'id', jobs: 'run', attempts: 'run' })) {
      const columns = database.pragma(`table_info(${table})`).map(({ name }) => {
        if (name === key) return ':id';
        return name.endsWith('At') ? `"${name}" - :ago` : `"${name}"`;
      });
      const copy = database.prepare(`INSERT INTO ${table} SELECT ${columns} FROM ${table} WHERE ${key} = :first`);
      for (let night = 1; night <= nights; night += 1) {
        const ago = night * 86_400_000;
        const day = new Date(Date.now() - ago).toISOString().slice(0, 10).replaceAll('-', '');
        copy.run({ id: `${day}${first.slice(8)}`, ago, first });
      }
    }
  })();
  const jobs = database.prepare('SELECT count(*) FROM jobs').pluck().get();
  database.close();
  return jobs;
}
