import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { openChanges } from '../../../src/app/delivery/open-changes.js';
import { planExport } from '../../../src/app/inspect/export-sources.js';
import { changeJson } from '../../../src/dataset/feed/read-changes.js';
import { publishInPlace } from '../../../src/publish/publish.js';
import { workspaceIn } from '../../support/databases.js';
import { writeFiles } from '../../support/scratch.js';

export const jsonLines = (items) =>
  items.map((item) => `${typeof item === 'string' ? item : JSON.stringify(item)}\n`).join('');
export const parseLines = (text: string) => text.split('\n').flatMap((line) => (line ? JSON.parse(line) : []));
export const variable = (name: string) => `\${${name}}`;
export const NO_CHECKS = {
  maxLostRecordsPercentage: 100,
  ignore: ['lost-items', 'field', 'repeated', 'garbled', 'quiet'],
};

/** Each distinct item once, in one order, without the time of its crawl. */
export const comparable = (items) =>
  [...new Set(items.map(({ scraped_at: _time, ...item }) => JSON.stringify(item)))].sort();

/** What a reader has after these changes. It throws at a change that does not follow from those before it. */
export function replayed(changes) {
  const items = new Map();
  for (const { op, id, item } of changes) {
    if (items.has(id) === (op === 'new'))
      throw new Error(`"${op}" for an item that is ${op === 'new' ? '' : 'not '}there`);
    if (op === 'gone') items.delete(id);
    else items.set(id, item);
  }
  return [...items.values()];
}

/** Publishes as a command would, and reads the feed and `export --all`, all in this process. */
export function published(home: string, project = 'p') {
  const { workspace, store } = workspaceIn(home);
  return {
    workspace,
    store,
    publish(items, { spider = 's', incremental = false, limits = NO_CHECKS, loggedCounts = null } = {}) {
      const folder = join(home, 'data', project, spider);
      writeFiles(folder, { 'unfinished/output.jsonl': jsonLines(items) });
      const file = join(folder, 'unfinished/output.jsonl');
      const crawl = { project, spider, folder, file, run: randomUUID(), trial: false, incremental, limits };
      return publishInPlace({ from: 'output', ...crawl, loggedCounts });
    },
    async changes(after?: string, { spiders = [] as string[], limit = 10_000 } = {}) {
      const reader = await openChanges(workspace, store, { project, spiders, after });
      const lines = reader.next({ changes: limit, bytes: 1e9 }).map(changeJson);
      reader.close();
      return Object.defineProperties(
        lines.map((line) => JSON.parse(line)),
        {
          lines: { value: lines },
          warnings: { value: reader.warnings },
        },
      );
    },
    async exported(spider = 's', since?: number) {
      const { sources } = await planExport(workspace, store, { project, spider, all: true, since });
      const items = [];
      for await (const lines of sources[0].read()) items.push(...lines.map((line) => JSON.parse(line)));
      return items;
    },
  };
}

export const live = (items) => items.filter(({ gone }) => !gone);
export const told = (changes) => changes.map(({ op, url }) => `${op} ${url?.split('/').pop()}`);
