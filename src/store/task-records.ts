import { randomUUID } from 'node:crypto';
import type { SpiderName } from '../text/names.js';
import type { Store } from './store.js';
import type { TaskRow } from './tables.js';

/** Returns its id. */
export function addTask(
  store: Store,
  { project, spider }: SpiderName,
  kind: TaskRow['kind'],
  { run = null, urls = null }: Partial<Pick<TaskRow, 'run' | 'urls'>> = {},
): string {
  const id = randomUUID();
  store.run(store.query.insertInto('tasks').values({ id, project, spider, kind, run, urls, createdAt: Date.now() }));
  return id;
}

export function findTask(store: Store, { project, spider }: SpiderName, id: string): TaskRow | undefined {
  const query = store.query.selectFrom('tasks').selectAll().where('id', '=', id);
  return store.get(query.where('project', '=', project).where('spider', '=', spider));
}

/** The first reindex task that this run has carried out for the spider. */
export function reindexTaskOf(store: Store, { project, spider }: SpiderName, run: string): string | undefined {
  const query = store.query
    .selectFrom('tasks')
    .select('id')
    .where('project', '=', project)
    .where('spider', '=', spider);
  return store.get(query.where('run', '=', run).where('kind', '=', 'reindex').orderBy('createdAt').limit(1))?.id;
}

/** Oldest first, and without their URLs. */
export function openUrlTasks(store: Store): (SpiderName & Pick<TaskRow, 'id'>)[] {
  const query = store.query.selectFrom('tasks').select(['id', 'project', 'spider']);
  return store.all(query.where('urls', 'is not', null).orderBy('createdAt'));
}

export function updateTask(store: Store, id: string, changes: Partial<Pick<TaskRow, 'run' | 'urls'>>): void {
  store.run(store.query.updateTable('tasks').set(changes).where('id', '=', id));
}

/** Keeps those that have URLs left to crawl, and those whose run is live. It writes only if there is something to do. */
export function deleteTasksBefore(store: Store, time: number, project?: string): void {
  const live = store.query.selectFrom('runs').select('id').where('status', '=', 'running');
  const old = store.query
    .selectFrom('tasks')
    .select('id')
    .where('createdAt', '<', time)
    .where('urls', 'is', null)
    .where((eb) => eb.or([eb('run', 'is', null), eb('run', 'not in', live)]))
    .$if(project !== undefined, (narrowed) => narrowed.where('project', '=', project ?? ''));
  if (store.get(old.limit(1))) store.run(store.query.deleteFrom('tasks').where('id', 'in', old));
}
