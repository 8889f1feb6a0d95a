import { UserError } from '../../errors/user-error.js';
import { definitionFromRows } from './rows.js';
import type { Row, ScrapaiSource, Snapshot } from './source.js';
import { readSqlite } from './sqlite.js';

const REQUIRED_COLUMNS = {
  spiders: ['id', 'name', 'start_urls'],
  spider_rules: ['id', 'spider_id'],
  spider_settings: ['id', 'spider_id', 'key', 'value'],
};

/** The SQL for a spider's project. One without, as all are in the oldest schema, is in `default`. */
async function projectExpression(snapshot: Snapshot, label: string): Promise<string> {
  for (const [table, required] of Object.entries(REQUIRED_COLUMNS)) {
    const columns = await snapshot.columns(table);
    const missing = required.find((column) => !columns.includes(column));
    if (missing === undefined) continue;
    const lack = columns.length === 0 ? `table ${table}` : `column ${table}.${missing}`;
    throw new UserError(
      `${label} is not a ScrapAI database (it has no ${lack}); name the one in ScrapAI's DATABASE_URL`,
    );
  }
  return (await snapshot.columns('spiders')).includes('project') ? "coalesce(spiders.project, 'default')" : "'default'";
}

async function reading<Result>(
  source: ScrapaiSource,
  work: (snapshot: Snapshot, projectSql: string) => Promise<Result>,
): Promise<Result> {
  const read = async (snapshot: Snapshot): Promise<Result> =>
    work(snapshot, await projectExpression(snapshot, source.label));
  if (source.kind === 'sqlite') return readSqlite(source.path, read);
  const { readPostgres } = await import('./postgres.js');
  return readPostgres(source.url, source.label, read);
}

function bySpider(rows: readonly Row[]): Map<unknown, Row[]> {
  const groups = new Map<unknown, Row[]>();
  for (const row of rows) {
    const group = groups.get(row.spider_id) ?? [];
    group.push(row);
    groups.set(row.spider_id, group);
  }
  return groups;
}

export function readScrapaiProjects(source: ScrapaiSource): Promise<string[]> {
  return reading(source, async (snapshot, projectSql) => {
    const rows = await snapshot.rows(`SELECT DISTINCT ${projectSql} AS project FROM spiders`);
    return rows.map((row) => String(row.project)).sort();
  });
}

/** A project's definitions, not yet validated. Each is built when it is reached, as ScrapAI's nulls make them large. */
export function readScrapaiSpiders(source: ScrapaiSource, project: string): Promise<Iterable<Row>> {
  return reading(source, async (snapshot, projectSql) => {
    const ofProject = `WHERE ${projectSql} = $1`;
    const partsIn = (table: string): Promise<Row[]> =>
      snapshot.rows(
        `SELECT part.* FROM ${table} part JOIN spiders ON spiders.id = part.spider_id ${ofProject} ORDER BY part.id`,
        project,
      );
    const spiders = await snapshot.rows(`SELECT * FROM spiders ${ofProject} ORDER BY id`, project);
    const rules = bySpider(await partsIn('spider_rules'));
    const settings = bySpider(await partsIn('spider_settings'));
    return {
      *[Symbol.iterator]() {
        for (const spider of spiders)
          yield definitionFromRows(spider, rules.get(spider.id) ?? [], settings.get(spider.id) ?? []);
      },
    };
  });
}
