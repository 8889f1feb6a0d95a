import type { RunOptions } from '../../model/runs.js';
import { spiderHealthIn } from '../../store/health-records.js';
import { findRuns } from '../../store/run-records.js';
import type { Store } from '../../store/store.js';

/** The names, other than `defined`, whose last run had `--exec`. They are known for as long as that run is kept. */
export function execSpiders(store: Store, project: string, defined: ReadonlySet<string>): string[] {
  const others = spiderHealthIn(store, project).filter(({ spider }) => !defined.has(spider));
  if (others.length === 0) return [];
  const hasExec = (options: RunOptions): boolean => options.exec !== undefined;
  const runs = new Set(
    findRuns(store, { project }).flatMap(({ id, options }) => (hasExec(JSON.parse(options)) ? id : [])),
  );
  return others
    .filter(({ recent, leftByRun }) => runs.has(recent[0]?.run ?? leftByRun ?? ''))
    .map(({ spider }) => spider);
}
