// biome-ignore-all lint/suspicious/noTemplateCurlyInString: this is how a variable is written
import { readFileSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import which from 'which';
import { definedProjects } from '../../src/app/report/defined-projects.js';
import { fleetOverview } from '../../src/app/report/fleet-overview.js';
import { readFleet } from '../../src/app/report/read-fleet.js';
import { crawlctl, fixtures, root } from '../support/commands.js';
import { workspaceIn } from '../support/databases.js';
import { fleet, verdicts } from '../support/fleet.js';
import { serve } from '../support/http-server.js';
import { testWith } from '../support/programs.js';
import { proxy } from '../support/proxy.js';
import { serve as startServer } from '../support/server.js';

const SLOW = 120_000;
const SETTINGS = `SPIDER_MODULES = ["stores"]
TELNETCONSOLE_ENABLED = False
ITEM_PIPELINES = {"stores.Stamp": 1}
FEEDS = {"feeds/%(name)s.csv": {"format": "csv"}}
FEED_EXPORT_FIELDS = ["number"]
LOG_FILE = "own.log"
LOG_LEVEL = "WARNING"
LOG_STDOUT = True
STATS_DUMP = False
`;

testWith('scrapy')(
  'a Scrapy project runs as it is, and keeps its own feeds, pipelines and log',
  async () => {
    const { origin, requests } = await serve(({ url }, response) =>
      response.writeHead(url.startsWith('/refused') ? 403 : 200).end('<p>'),
    );
    const stores = readFileSync(join(fixtures, 'scrapy/stores.py'), 'utf8');
    const f = fleet({
      'scrapy.cfg': '[settings]\ndefault = settings\n',
      'settings.py': SETTINGS,
      'stores.py': stores,
      '.env': `SITE=${origin}\nSTORE_KEY=sesame-0451\n`,
      'projects/shop/spiders/plain.json': {
        args: { topic: `it's "$(touch x)" {}`, key: '${STORE_KEY}' },
        env: { REGION: 'north' },
        settings: { COLOURS: ['red', 'blue'] },
      },
    });
    const night = await f.run(['shop', '--scrapy', '--json', '--halt', 'never']);
    const report = JSON.parse(night.stdout);
    expect(verdicts(report)).toEqual({ own_feed: 'ok', plain: 'ok', refused: 'blocked' });
    expect(report.jobs[1]).toMatchObject({ judgedBy: 'log', warnings: [], stats: { item_scraped_count: 3 } });
    const given = { topic: `it's "$(touch x)" {}`, region: 'north', colours: ['red', 'blue'] };
    expect(f.items('plain', 'shop')[0]).toEqual({ number: 0, raw: 'bytes', stamped: true, ...given });
    expect(f.items('own_feed', 'shop').map(({ region }) => region)).toEqual([null, null, null]);
    expect([f.lines('feeds/plain.csv').length, f.lines('feeds/own.csv').length]).toEqual([4, 4]);
    expect([f.has('feeds/own_feed.csv'), f.read('own.log').includes('INFO')]).toEqual([false, false]);
    expect(JSON.stringify(requests)).toContain('/plain?key=sesame-0451');
    expect(f.read(report.jobs[1].log)).toContain('/plain?key=***');
    expect(night.stderr).not.toMatch(/^warning|sesame/m);
    expect((await crawlctl(f.home, ['test', 'shop', 'plain'])).stderr).toMatch(/is a Scrapy spider.*scrapy shell URL$/);

    f.write({ 'stores.py': `${stores}\nclass Fresh(Store):\n    name = "fresh"\n` });
    expect((await f.json(['shop', '--dry-run'])).order).toContain('fresh');

    f.write({ 'stores.py': `${stores}\nimport no_such_module\n` });
    const broken = await f.run(['shop', '--scrapy']);
    expect(broken.stderr).toMatch(
      /^[^\n]*scrapy list failed: [^\n]*no_such_module[^\n]*\(stores\.py, line \d+\); [^\n]+$/,
    );
  },
  SLOW,
);

/** Each folder appears just before it is made, as it does when another spider is a moment faster. */
const SECOND_TO_EVERY_FOLDER = `import os
make = os.mkdir

def make_second(path, *rest):
    make(path, *rest)
    if "__pycache__" not in str(path):
        make(path, *rest)

os.mkdir = make_second
`;
const WITH_FILES = `import os, pathlib, scrapy

class Shop(scrapy.Spider):
    name = "files"
    start_urls = [os.environ["SITE"]]

    def parse(self, response):
        yield {"number": 1, "file_urls": [response.urljoin("/list.txt")]}
        try:
            pathlib.Path("lock").mkdir()
        except FileExistsError:
            yield {"number": 2}
`;

testWith('scrapy')(
  'a Scrapy spider loses nothing when another makes their shared folders at the same moment',
  async () => {
    const { origin } = await serve((_request, response) => response.end('<p>'));
    const f = fleet({
      'scrapy.cfg': '[settings]\ndefault = settings\n',
      'settings.py': `${SETTINGS}${SECOND_TO_EVERY_FOLDER}
HTTPCACHE_ENABLED = True
FILES_STORE = "files"
ITEM_PIPELINES = {"scrapy.pipelines.files.FilesPipeline": 1}
`,
      'stores.py': WITH_FILES,
      '.env': `SITE=${origin}\n`,
    });
    const [job] = JSON.parse((await f.run(['shop', '--scrapy', '--json'])).stdout).jobs;
    expect(job).toMatchObject({ outcome: 'ok', attempts: 1, warnings: [] });
    // The second item shows that the spider's own mkdir still raises.
    expect(f.lines('feeds/files.csv').toSorted()).toEqual(['1\r', '2\r', 'number\r']);
    const [file] = f.items('files', 'shop').flatMap(({ files }) => files);
    expect(f.read(`files/${file.path}`)).toBe('<p>');
  },
  SLOW,
);

/** Its start page gives an item too, so that a crawl which skips all other pages is not empty. */
const KILLED = `import os, scrapy

class Shop(scrapy.Spider):
    name = "shop"
    start_urls = [os.environ["SITE"]]
    custom_settings = {"JOBDIR": "jobs/shop", "CONCURRENT_REQUESTS": 1}

    def parse(self, response):
        yield {"url": response.url}
        self.die_at("start")
        yield from response.follow_all([f"/{number}" for number in range(5)], self.product)

    def product(self, response):
        self.die_at("product")
        yield {"url": response.url}

    def die_at(self, page):
        if os.environ.get("KILLED_AT") == page:
            os.kill(os.getpid(), 9)
`;

testWith('scrapy')(
  'a JOBDIR that Scrapy never closed is refused until it is deleted, unless nothing was saved in it',
  async () => {
    const { origin } = await serve((_request, response) => response.end('<p>'));
    const f = fleet({
      'scrapy.cfg': '[settings]\ndefault = settings\n',
      'settings.py': `${SETTINGS}ITEM_PIPELINES = {}\n`,
      'stores.py': KILLED,
      '.env': `SITE=${origin}\n`,
      'projects/p/project.json': { scrapy: true },
    });
    const night = async (page = '') => {
      f.write({ 'projects/p/spiders/shop.json': { env: { KILLED_AT: page } } });
      return (await f.json(['p'])).jobs[0];
    };
    expect((await night('product')).detail).toContain('could not save its queue');
    expect(await night()).toMatchObject({
      outcome: 'failed',
      detail: expect.stringContaining('its JOBDIR (jobs/shop) was never closed; delete it'),
    });

    rmSync(join(f.home, 'jobs'), { recursive: true });
    expect((await night('start')).detail).toContain('could not save its queue');
    expect(await night()).toMatchObject({ outcome: 'ok', items: 6, warnings: [] });
    expect(f.has('jobs/shop/parallel-crawl.open')).toBe(false);
  },
  SLOW,
);

const CHAIN = `import os, scrapy

class Shop(scrapy.Spider):
    def __init__(self):
        self.start_urls = [os.environ[self.name]]

    def parse(self, response):
        yield {"number": 1}

First, A, B, C, Last = (type(name, (Shop,), {"name": name}) for name in ["first", "a", "b", "c", "last"])
`;

testWith('scrapy')(
  'a Scrapy project lives through a night with an outage, a dependency and a hook, from one crontab line',
  async () => {
    const gate = await proxy();
    const after = { first: [], a: ['first'], b: ['first'], c: ['first'], last: ['a'] };
    const f = fleet({
      'scrapy.cfg': '[settings]\ndefault = settings\n',
      'settings.py': `${SETTINGS}ITEM_PIPELINES = {}\n`,
      'stores.py': CHAIN,
      '.venv/bin/scrapy': `#!/bin/sh\nexec ${which.sync('scrapy')} "$@"\n`,
      'projects/shop/project.json': {
        hooks: { afterSpider: 'echo $PARALLEL_CRAWL_SPIDER $(wc -l < "$PARALLEL_CRAWL_OUTPUT") >> loaded' },
      },
    });
    for (const name of Object.keys(after)) {
      const { origin } = await serve((_request, response) => {
        if (name === 'first') gate.goDown();
        response.end('<p>');
      });
      const env = { [name]: origin, http_proxy: gate.origin };
      f.write({ [`projects/shop/spiders/${name}.json`]: { after: after[name], env } });
    }
    const path = `PATH=${dirname(process.execPath)}:/usr/bin:/bin`;
    const line = `cd ${f.home} && exec ${root}/bin/parallel-crawl shop --scrapy --until 8h -q`;
    const night = execa('env', ['-i', path, '/bin/sh', '-c', line], { stdin: 'ignore', reject: false });
    onTestFinished(() => void night.kill('SIGKILL'));
    const isWaiting = () => f.has('loaded') && f.sql('SELECT outage FROM runs')[0].outage !== null;
    await expect.poll(isWaiting, { timeout: SLOW, interval: 200 }).toBe(true);
    gate.comeBack();

    expect(await night).toMatchObject({ exitCode: 0, stdout: '', stderr: '' });
    const loaded = f.lines('loaded');
    expect(loaded.toSorted()).toEqual(['a 1', 'b 1', 'c 1', 'first 1', 'last 1']);
    expect(loaded.indexOf('last 1')).toBeGreaterThan(loaded.indexOf('a 1'));
    expect(f.sql('SELECT outcome FROM attempts')).toEqual(Array(5).fill({ outcome: 'ok' }));
  },
  2 * SLOW,
);

/** Stands in for Scrapy where only our side is tested. It lists the file `names`, and a crawl writes its words. */
const FAKE = `#!/bin/sh
[ "$1" = list ] && exec cat names
echo "$*" >> crawled
echo '{"n":1}' > "$4"
`;
const faked = (files = {}) => fleet({ '.venv/bin/scrapy': FAKE, 'scrapy.cfg': '', names: 'a\nb\n', ...files });

test('a failing scrapy list gets one line with its remedy, and stops only the spiders that need it', async () => {
  const f = faked({ '.venv/bin/scrapy': '#!/bin/sh\nexit 127\n' });
  const { stderr, exitCode } = await f.run(['p', '--scrapy']);
  expect([stderr, exitCode > 0]).toEqual([expect.stringMatching(/^[^\n]*no scrapy on PATH; install[^\n]*$/), true]);

  f.write({ '.venv/bin/scrapy': FAKE, 'projects/p/spiders/own.json': { command: 'true' } });
  await f.run(['p', '--scrapy']);
  rmSync(join(f.home, 'names'));
  const { stdout: table, stderr: warning } = await crawlctl(f.home, ['list', 'p']);
  expect([table.includes('invalid'), warning]).toEqual([false, expect.stringContaining('scrapy list failed')]);
  expect((await crawlctl(f.home, ['report'])).stderr).toMatch(/p: at [-\d :]+, scrapy list failed/);
  expect(verdicts(await f.json(['p', '--scrapy']))).toEqual({ a: 'invalid', b: 'invalid', own: 'ok' });

  f.write({ names: 'a\nb\n' });
  await f.run(['p']);
  expect((await crawlctl(f.home, ['report'])).stderr).toBe('');
});

test('spiders whose run a failing scrapy list stopped are not healthy until they have run', async () => {
  const f = faked({ names: 'a\nb\nc\n' });
  const report = async () => {
    const { stdout, exitCode } = await crawlctl(f.home, ['report', '--json', '--check']);
    const [{ healthy, notRun }] = JSON.parse(stdout).projects;
    return { exitCode, healthy, notRun };
  };
  await f.run(['p', '--scrapy']);
  rmSync(join(f.home, 'names'));
  await Promise.all([f.run(['p', '--dry-run']), f.run(['p', '--arg', 'x=1']), f.run(['p', '--due'])]);
  expect((await f.run(['p', '--exclude', 'c'])).exitCode).toBe(255);
  const detail = expect.stringContaining('its run could not start: scrapy list failed');
  const missed = { exitCode: 1, healthy: 1, notRun: ['a', 'b'].map((spider) => ({ spider, detail })) };
  expect(await report()).toMatchObject(missed);
  const { workspace, store } = workspaceIn(f.home);
  const overview = fleetOverview(
    await readFleet(workspace, store, await definedProjects(workspace, store), Date.now()),
    {},
  );
  expect(overview).toMatchObject({ counts: { attention: 2 }, categories: { healthy: 1, 'not-run': 2 } });

  f.write({ names: 'a\nb\nc\n' });
  await f.finish(['c']);
  expect(await report()).toMatchObject(missed);
  await f.finish(['a', 'b']);
  expect(await report()).toEqual({ exitCode: 0, healthy: 3, notRun: [] });
});

test('the other commands know a Scrapy project without stub files, and a file adds to a spider until it goes', async () => {
  const f = faked();
  const ctl = (...args) => crawlctl(f.home, args);
  const order = async (...flags) => (await f.json(['p', '--dry-run', ...flags])).order.sort();
  await f.run(['p', '--scrapy']);
  expect((await ctl('list', 'p')).stdout).toMatch(/^a +active +regular, scrapy .* ok$/m);
  expect((await ctl('set', 'p', 'a', 'MY_SETTING=1', 'args.page=007')).stderr).toBe('');
  await ctl('disable', 'p', 'b');
  await f.run(['p']);
  expect(f.lines('crawled').slice(2)).toEqual([expect.stringMatching(/^crawl a -o \S+ -a page=007 -s MY_SETTING=1$/)]);

  rmSync(join(f.home, 'projects/p/spiders/b.json'));
  f.write({ 'projects/p/spiders/aa.json': { timeout: '1h' } });
  const { order: names, settled } = await f.json(['p', '--dry-run']);
  expect([names.sort(), settled[0].detail]).toEqual([['a', 'b'], expect.stringContaining('did you mean a?')]);
  expect(await order('--no-scrapy')).toEqual([]);
});

test("the server schedules and starts Scrapy's spiders, and lets no caller change what they run", async () => {
  const f = faked({
    'projects/p/project.json': { scrapy: true },
    'projects/p/spiders/a.json': { args: { topic: 'all' }, env: { REGION: 'far-north' } },
    'projects/p/spiders/b.json': { schedule: 'every 1 day' },
  });
  const server = await startServer(f.home, { scheduler: true });
  const start = (body) => server.post('/api/v1/projects/p/runs', body);
  await expect.poll(() => f.has('data/p/b/latest.jsonl')).toBe(true);
  f.write({ names: 'a\nb\nc\n' });
  expect((await start({ spiders: ['c'] })).status).toBe(200);
  expect((await start({ spiders: ['a'], args: { topic: '$(touch x); y' } })).status).toBe(200);
  await expect.poll(() => f.read('crawled')).toMatch(/^crawl a .* -a topic=\$\(touch x\); y$/m);
  await expect.poll(() => f.has('data/p/c/latest.jsonl')).toBe(true);
  for (const args of [{ other: '1' }, { topic: '${HOME}' }])
    expect((await start({ spiders: ['a'], args })).status).toBe(400);

  const patch = async (spider, body) =>
    (await server.request('PATCH', `/api/1/crawlers/p:${spider}/config`, body)).status;
  const forbidden = [
    ...[{ env: { A: 'b' } }, { args: { more: '1' } }, { hooks: {} }, { deliver: [] }, { description: '${HOME}' }],
    ...[{ settings: { ITEM_PIPELINES: {} } }, { settings: { SESSION: 'x' } }, { startUrls: ['https://shop.example/'] }],
  ];
  for (const body of forbidden) expect([body, await patch('c', body)]).toEqual([body, 403]);
  expect([await patch('c', { timeout: '1h' }), await patch('a', { timeout: '1h' })]).toEqual([200, 200]);
  expect(JSON.parse(f.read('projects/p/spiders/c.json'))).toEqual({ timeout: '1h' });
  for (const path of ['/api/1/crawlers/p:a?withConfig=true', '/api/v1/projects/p/spiders/a'])
    expect(JSON.stringify((await server.get(path)).body)).toContain('"REGION":"***"');
  await expect.poll(() => f.sql("SELECT id FROM runs WHERE status = 'running'")).toEqual([]);
  expect([f.has('x'), f.has('data/p/a/latest.jsonl')]).toEqual([false, false]);
});
