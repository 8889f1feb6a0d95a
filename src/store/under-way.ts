import type { Store } from './store.js';

/** The spiders that a live run, other than a trial, is running or has yet to start. */
export function spidersUnderWay(store: Store, project: string): Set<string> {
  const live = store.query
    .selectFrom('runs')
    .select('id')
    .where('status', '=', 'running')
    .where('project', '=', project)
    .where('trial', '=', 0);
  const jobs = store.query.selectFrom('jobs').select('spider').where('run', 'in', live).where('state', '!=', 'done');
  return new Set(store.all(jobs).map(({ spider }) => spider));
}
