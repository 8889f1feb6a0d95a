import { expect, test } from 'vitest';
import { importFiles } from '../../../src/app/definitions/import-definitions.js';
import { removeSpiders } from '../../../src/app/definitions/remove-spiders.js';
import { readSiteList } from '../../../src/spiders/site-list/read-site-list.js';
import { spiderHealthIn } from '../../../src/store/health-records.js';
import { scratchWorkspace, site } from './scratch-workspace.js';

async function imported(content) {
  const { workspace, store, home, load } = scratchWorkspace({ 'sites.csv': content });
  const report = await importFiles(workspace, store, 'news', ['sites.csv'], { base: home });
  const { definitionOf } = await load();
  return { ...report, definitions: await Promise.all(report.spiders.map(({ name }) => definitionOf(name))) };
}

const clean = 'url,name,tags,active\nhttps://a.example/,Daily A,"uk,news",no\nb.example,,,\n';

test.each([
  ['plain', clean],
  ['UTF-16', Buffer.from(`\ufeff${clean}`, 'utf16le')],
  [
    'semicolons',
    '\ufeffsep=;\r\nWeb site;Site name;Tags;Enabled\r\nhttps://a.example/;Daily A;uk,news;FALSE\r\nb.example;;;\r\n',
  ],
  [
    'tabs and an empty first cell',
    'Name\tURL\tTags\tActive\nDaily A\thttps://a.example/\tuk, news\t0\n\tb.example\t\t',
  ],
  ['a title and empty rows', `Sites,,,\nExported 2025,,,\n,,,\n\n${clean.replace('\nb.', '\n,,,\nb.')}\n\n`],
])('a CSV of sites is read alike with %s', async (_, content) => {
  expect(await imported(content)).toMatchObject({
    errors: [],
    warnings: [],
    definitions: [
      { name: 'daily_a', start_urls: ['https://a.example/'], tags: ['uk', 'news'], active: false },
      { name: 'b_example', start_urls: ['https://b.example/'], settings: { DELTAFETCH_ENABLED: true } },
    ],
  });
});

test.each([
  'https://a.example/\nb.example',
  'https://a.example/;A\nhttps://b.example/;B',
  '1.5,a.example\n2.5,b.example',
])('without a header the addresses are found: %j', (text) => {
  const starts = readSiteList(text, 'x').candidates.flatMap(({ input }) => input.start_urls);
  expect(starts).toEqual(['https://a.example/', 'https://b.example/']);
});

test('each bad row is reported by its number, and the rest are imported', async () => {
  const rows = [
    'url,priority,owner',
    'a.example,1',
    '',
    'not a site,1',
    ',2',
    'b.example,high',
    'a.example,1',
    'c.example,1,x,y',
  ];
  const { errors, warnings, spiders } = await imported(rows.join('\n'));
  expect(spiders.map(({ name }) => name)).toEqual(['a_example']);
  expect(errors.map((error) => /row (\d)/.exec(error)[1]).sort()).toEqual(['4', '5', '6', '8']);
  expect(warnings).toEqual([expect.stringContaining('"owner"'), 'sites.csv, row 7: repeats row 2']);
  expect((await imported('url\na.example\n"b.example\n')).errors).toEqual([expect.stringContaining('row 3: a quote')]);
});

test("a spreadsheet's numbers are read where they have one meaning, and its accents as they are typed", async () => {
  const rows = ['a.example;Cafe\u0301;2,75;', 'b.example;b;0,125;', 'c.example;c;1,500;', 'd.example;d;;12.000'];
  const { definitions, errors } = await imported(`url;name;delay;CLOSESPIDER_PAGECOUNT\n${rows.join('\n')}`);
  const delays = Object.fromEntries(definitions.map(({ name, settings }) => [name, settings.DOWNLOAD_DELAY]));
  expect(delays).toEqual({ 'Caf\u00e9': 2.75, b: 0.125 });
  expect(errors.map((error) => /row \d.*is "(.*?)"/.exec(error)[1]).sort()).toEqual(['1,500', '12.000']);
});

test.each(['Project.JSON', 'project.json.txt'])('%s is not passed over in silence', async (file) => {
  const { warnings, config } = await scratchWorkspace({ [`projects/news/${file}`]: { command: 'true' } }).load();
  // A file system that ignores case does read the first.
  expect(config.command ?? warnings.join()).toMatch(new RegExp(`^true$|${file} is not read`));
});

test('an unknown "from" is a warning', async () => {
  const definition = { ...site, settings: { FIELDS: { image: { from: 'top_imge' }, body: { from: 'markdown' } } } };
  const { warnings } = await scratchWorkspace({ 'projects/news/spiders/a.json': definition }).load();
  expect(warnings).toEqual([expect.stringMatching(/FIELDS\.image\.from.*did you mean top_image/)]);
});

test('a removed spider loses its standing', async () => {
  const { workspace, store } = scratchWorkspace({ 'projects/news/spiders/a.json': site });
  const rows = ['a', 'b'].map((spider) => ({ project: 'news', spider, recent: '[]', failuresInRow: 1 }));
  store.run(store.query.insertInto('standings').values(rows));
  await removeSpiders(workspace, store, 'news', ['a']);
  expect(spiderHealthIn(store, 'news').map(({ spider }) => spider)).toEqual(['b']);
});
