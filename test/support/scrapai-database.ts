import { openSqlite } from '../../src/machine/sqlite-driver.js';

export interface ScrapaiSpider {
  name: string;
  project: string | null;
  active?: boolean;
  start_urls?: string[];
  allowed_domains?: string[];
  rules?: Record<string, unknown>[];
  callbacks?: object;
  /** A string is stored as it is, and anything else as ScrapAI would spell it. */
  settings?: Record<string, unknown>;
}

const TABLES = `
  CREATE TABLE spiders (id INTEGER PRIMARY KEY, name VARCHAR NOT NULL, allowed_domains JSON NOT NULL,
    start_urls JSON NOT NULL, source_url VARCHAR, active BOOLEAN, project VARCHAR(255), callbacks_config JSON);
  CREATE TABLE spider_rules (id INTEGER PRIMARY KEY, spider_id INTEGER NOT NULL, allow_patterns JSON, deny_patterns JSON,
    restrict_xpaths JSON, restrict_css JSON, tags JSON, callback VARCHAR, follow BOOLEAN, priority INTEGER);
  CREATE TABLE spider_settings (id INTEGER PRIMARY KEY, spider_id INTEGER NOT NULL, "key" VARCHAR NOT NULL,
    value VARCHAR NOT NULL, type VARCHAR);`;

const ARTICLE_RULES = [
  { allow: ['/articles/'], deny: ['#comments'], callback: 'parse_article' },
  { allow: ['/section/'] },
];

/** `news`: 47 active spiders, 12 of them Cloudflare in three spellings, and 2 inactive. `shop`: 3. Never crawl them. */
export function sampleFleet(): ScrapaiSpider[] {
  const news = Array.from({ length: 49 }, (_, index) => ({
    name: `paper_${String(index + 1).padStart(2, '0')}`,
    project: 'news',
    active: index < 47,
    settings: {
      EXTRACTOR_ORDER: ['trafilatura', 'newspaper'],
      DOWNLOAD_DELAY: '0.5',
      ...(index % 4 === 0 && { CLOUDFLARE_ENABLED: ['True', 'true', '1'][index % 3], CF_MAX_RETRIES: 5 }),
      ...(index === 1 && { CLOUDFLARE_ENABLED: false }),
    },
  }));
  const shop = [
    { name: 'store_a', project: 'shop' },
    { name: 'store_b', project: 'shop', settings: { BROWSER_ENABLED: true } },
    { name: 'paper_01', project: 'shop' },
  ];
  return [...news, ...shop];
}

function insert(table: string, values: unknown[]) {
  const literals = values.map((value) =>
    typeof value === 'string' ? `'${value.replaceAll("'", "''")}'` : String(value),
  );
  return `INSERT INTO ${table} VALUES (${literals.join(', ')});`;
}

function storedSetting(value: unknown) {
  if (typeof value === 'boolean') return [value ? 'True' : 'False', 'bool'];
  return typeof value === 'object'
    ? [JSON.stringify(value), 'json']
    : [String(value), typeof value === 'string' ? 'str' : 'int'];
}

/** ScrapAI's tables with these spiders, for SQLite and PostgreSQL alike. */
export function scrapaiSql(spiders = sampleFleet()) {
  const json = (value: unknown) => JSON.stringify(value ?? null);
  let partId = 0;
  const statements = spiders.flatMap((spider, id) => {
    const { name, project, active = true, rules = ARTICLE_RULES, settings = {} } = spider;
    const urls = spider.start_urls ?? [`https://${name.replace(/[\W_]/g, '-')}.example/`];
    const domains = spider.allowed_domains ?? urls.map((url) => new URL(url).hostname);
    return [
      insert('spiders', [
        id,
        name,
        json(domains),
        json(urls),
        urls[0] ?? null,
        active,
        project,
        json(spider.callbacks),
      ]),
      ...rules.map(
        ({ allow, deny, restrict_xpaths, restrict_css, tags, callback = null, follow = true, priority = 0 }) =>
          insert('spider_rules', [
            partId++,
            id,
            ...[allow, deny, restrict_xpaths, restrict_css, tags].map(json),
            callback,
            follow,
            priority,
          ]),
      ),
      ...Object.entries(settings).map(([key, value]) =>
        insert('spider_settings', [partId++, id, key, ...storedSetting(value)]),
      ),
    ];
  });
  return ['BEGIN;', TABLES, ...statements, 'COMMIT;'].join('\n');
}

/** In WAL mode, as ScrapAI leaves it. `afterwards` is more SQL, such as to drop a column. */
export function writeScrapaiDatabase(path: string, spiders = sampleFleet(), afterwards = '') {
  const database = openSqlite(path);
  database.pragma('journal_mode = WAL');
  database.pragma('synchronous = OFF');
  database.exec(`${scrapaiSql(spiders)}${afterwards}`);
  database.close();
  return path;
}
