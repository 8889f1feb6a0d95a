import type { Definition } from '../model/definition.js';
import type { Store } from './store.js';
import type { SpiderRow } from './tables.js';

/** A spider without its definition, which thousands of can be held at once. */
export type SpiderHead = Pick<SpiderRow, 'name' | 'file' | 'fileStamp' | 'summary'>;
export type SpiderRecord = SpiderHead & Pick<SpiderRow, 'definition'>;

export function spiderHeads(store: Store, project: string): SpiderHead[] {
  return store.all(
    store.query
      .selectFrom('spiders')
      .select(['name', 'file', 'fileStamp', 'summary'])
      .where('project', '=', project)
      .orderBy('name'),
  );
}

export function findSpider(store: Store, project: string, name: string): SpiderRow | undefined {
  return store.get(
    store.query.selectFrom('spiders').selectAll().where('project', '=', project).where('name', '=', name),
  );
}

/** Quick, since it parses no definition. The word may also be a value, or a key further down. */
export function anyDefinitionHas(store: Store, project: string, key: string): boolean {
  const own = store.query.selectFrom('spiders').select('name').where('project', '=', project);
  return store.get(own.where('definition', 'like', `%"${key}"%`).limit(1)) !== undefined;
}

export function projectsWithSpiders(store: Store): string[] {
  return store.all(store.query.selectFrom('spiders').select('project').distinct()).map((row) => row.project);
}

/** Adds or replaces. A record without a definition keeps the last valid one. */
export function saveSpider(store: Store, project: string, record: SpiderRecord): void {
  const { name, file, fileStamp, summary, definition } = record;
  const changes = { file, fileStamp, summary, updatedAt: Date.now() };
  store.run(
    store.query
      .insertInto('spiders')
      .values({ project, name, definition, createdAt: changes.updatedAt, ...changes })
      .onConflict((conflict) =>
        conflict.columns(['project', 'name']).doUpdateSet(definition === null ? changes : { ...changes, definition }),
      ),
  );
}

export function deleteSpider(store: Store, project: string, name: string): void {
  store.run(store.query.deleteFrom('spiders').where('project', '=', project).where('name', '=', name));
}

/** The last valid one, once the project's files are synced. A ScrapAI spider has one only for its additions. */
export function lastValidDefinition(store: Store, project: string, spider: string): Definition | null {
  return JSON.parse(findSpider(store, project, spider)?.definition ?? 'null');
}
