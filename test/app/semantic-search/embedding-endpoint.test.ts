import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { SAMPLE_TEXT } from '../../../src/app/semantic-search/embedder.js';
import { endpointIn } from '../../../src/app/semantic-search/endpoint.js';
import { searchByMeaning } from '../../../src/app/semantic-search/search-by-meaning.js';
import { ServedSearch } from '../../../src/app/semantic-search/served-search.js';
import { UserError } from '../../../src/errors/user-error.js';
import { openSqlite } from '../../../src/machine/sqlite-driver.js';
import { vectorStoreFile } from '../../../src/model/page-lists.js';
import { workspaceIn } from '../../support/databases.js';
import { EMBEDDINGS_KEY, embeddingsServer, TOO_LONG } from '../../support/embeddings-server.js';
import { scratch, writeFiles } from '../../support/scratch.js';
import { notes, published, STORIES, story } from './stories.js';

beforeEach(() => void vi.stubEnv('no_proxy', '*'));
afterEach(() => void vi.unstubAllEnvs());

async function searchable(items: object[], rules = {}) {
  const server = await embeddingsServer(rules);
  const home = scratch(published('2020-01-01', items));
  const { workspace, store } = workspaceIn(home);
  const search = async (query: string, { env = {}, ...more } = {}) =>
    searchByMeaning(workspace, store, { query, limit: 10, endpoint: endpointIn({ ...server.env, ...env }), ...more });
  const best = async (query: string, more = {}) => (await search(query, more)).results[0]?.title;
  const file = vectorStoreFile(workspace, 'news');
  function inVectors(sql: string) {
    const database = openSqlite(file);
    const { count } = database.prepare(sql).get();
    database.close();
    return count;
  }
  return { server, home, workspace, store, search, best, file, inVectors };
}

test('finds a page by its meaning despite common words, and by a word that the model does not know', async () => {
  const { best } = await searchable([...STORIES, ...notes(3), story('東京', '明日は雨です')]);
  expect(await best('cars')).toBe('Motors');
  expect(await best('what is the price of a car')).toBe('Motors');
  expect(await best('xk4471')).toBe('Parts');
  expect(await best('雨')).toBe('東京');
  expect(await best(' * ')).toBeUndefined();
});

test('words decide between pages of like meaning, and meaning between pages of like words', async () => {
  const { best } = await searchable([
    story('A', 'A sedan in Lyon.'),
    story('B', 'A sedan in Oslo.'),
    story('C', 'A hound in Oslo.'),
    ...notes(5),
  ]);
  expect([await best('car Oslo'), await best('car Lyon'), await best('dog Oslo')]).toEqual(['B', 'A', 'C']);
});

test('a long page is found by one passage, which is its snippet, among the pages of every project', async () => {
  const { home, search } = await searchable(STORIES.slice(0, 1));
  const long = story('Diary', `${'Dull day. '.repeat(118)}\n\nWe bought a sedan at last.`);
  writeFiles(home, published('2020-01-01', [...notes(250), long], 'blogs/diary'));
  const { results, warnings } = await search('cars', { limit: 2 });
  expect(results).toMatchObject([{ project: 'blogs', title: 'Diary', snippet: 'We bought a sedan at last.' }, {}]);
  expect(warnings).toEqual([]);
});

test('only the pages that a search covers are sent or found', async () => {
  const { home, server, search } = await searchable(STORIES);
  writeFiles(home, published('2020-01-01', [story('Wire', 'A storm.')], 'news/wire'));
  expect((await search('cars', { spider: 'wire' })).results).toMatchObject([{ title: 'Wire' }]);
  expect((await search('cars', { listedOnly: true })).results).toEqual([]);
  expect(server.passages()).toEqual(['Wire\n\nA storm.']);
});

test('passages go in batches, once, even for two searches at the same time or two equal pages', async () => {
  const twin = { ...notes(1)[0], url: 'https://paper.example/twin' };
  const { server, best } = await searchable([...notes(67), twin, ...STORIES]);
  expect(await Promise.all([best('cars'), best('dogs')])).toEqual(['Motors', 'Pets']);
  await best('rain');
  expect(server.passageBatches().map(({ length }) => length)).toEqual([32, 32, 6]);
});

test('only the passage that changed is embedded again, and what no page needs is dropped', async () => {
  const diary = (end: string) => story('Diary', `${'Dull day. '.repeat(118)}\n\nIn the evening we saw ${end}.`);
  const { home, server, best, inVectors } = await searchable([diary('a storm'), STORIES[0]]);
  await best('cars');
  writeFiles(home, published('2020-01-02', [diary('a sedan'), STORIES[0]]));
  expect(await best('cars')).toBe('Diary');
  expect(server.passages().slice(3)).toEqual(['Diary\n\nIn the evening we saw a sedan.']);
  expect(inVectors('SELECT count(*) AS count FROM vectors')).toBe(3);
  rmSync(join(home, 'data/news/paper'), { recursive: true });
  expect([await best('cars'), inVectors('SELECT count(*) AS count FROM vectors')]).toEqual([undefined, 0]);
});

test('another model has everything embedded again, under the same name too, and a mistyped one costs nothing', async () => {
  const { server, best, inVectors } = await searchable(STORIES);
  await best('cars');
  await expect(best('cars', { env: { EMBEDDINGS_MODEL: 'smal' } })).rejects.toThrow(
    /`smal` does not.*EMBEDDINGS_MODEL/,
  );
  await best('cars');
  expect(server.passages()).toHaveLength(3);
  const large = { env: { EMBEDDINGS_MODEL: 'large' } };
  for (const [change, sent] of [
    [{}, 6],
    [{ sign: -1 }, 9],
    [{ topics: server.rules.topics.slice(0, 2) }, 12],
  ]) {
    Object.assign(server.rules, change);
    expect([await best('cars', large), server.passages().length]).toEqual(['Motors', sent]);
  }
  expect(inVectors('SELECT count(*) AS count FROM vectors')).toBe(3);
});

test.each(Object.entries(TOO_LONG))('a passage or query that is too long for %s is halved', async (_, tooLong) => {
  const long = story('Diary', `${'Dull day. '.repeat(100)}A sedan.`);
  const { search } = await searchable([STORIES[0], long], { mostTokens: 128, tooLong });
  for (const query of ['cars', 'cars '.repeat(390)]) {
    expect(await search(query)).toMatchObject({ results: [{ title: 'Diary' }, {}], warnings: [] });
  }
});

test.each([{ mostInputs: 5 }, { mostTokensTogether: 40 }])('a batch over the limit %o is halved', async (limit) => {
  const { server, best } = await searchable([...notes(17), ...STORIES], limit);
  expect([await best('cars'), server.passages().length]).toEqual(['Motors', 20]);
});

test('a rate limit is waited out, and one server error loses no passage', async () => {
  const faults = [
    [429, { error: { message: 'Rate limit reached' } }, { 'retry-after': '0.1' }],
    [500, 'oops'],
  ];
  const intercept = (inputs) => (inputs.includes(SAMPLE_TEXT) ? undefined : faults.shift());
  const { search } = await searchable([STORIES[1]], { intercept });
  expect(await search('cars')).toMatchObject({ results: [{ title: 'Motors' }], warnings: [] });
  expect(faults).toEqual([]);
});

test('a passage that is always refused is found by its words, with a warning, and offered again a day later', async () => {
  const intercept = (inputs) => inputs.join().includes('XK4471') && [500, { error: 'unsupported value: NaN' }];
  const { server, search, inVectors } = await searchable(STORIES, { intercept });
  const { results, warnings } = await search('xk4471');
  expect([results[0].title, warnings]).toEqual(['Parts', [expect.stringMatching(/refused.* 1 page of news/)]]);
  server.rules.intercept = () => undefined;
  expect((await search('rain')).warnings).toEqual(warnings);
  inVectors('UPDATE vectors SET refused_at = refused_at - 86400001 RETURNING 1 AS count');
  expect(await search('rain')).toMatchObject({ results: [{ title: 'Parts' }, {}, {}], warnings: [] });
});

test('an endpoint that breaks midway fails the search, and the next one continues', async () => {
  const { server, search } = await searchable(notes(40));
  server.rules.intercept = () => server.passages().length > 0 && [500, { error: { message: 'out of memory' } }];
  await expect(search('cars')).rejects.toThrow('answered 500 (out of memory)');
  server.rules.intercept = () => undefined;
  expect([(await search('cars')).warnings, server.passages().length]).toEqual([[], 40]);
});

const vectors = (...lists) => [200, { data: lists.map((embedding, index) => ({ index, embedding })) }];

test.each([
  ['no address', { EMBEDDINGS_URL: ' ' }, null, /needs EMBEDDINGS_URL/],
  ['no scheme', { EMBEDDINGS_URL: 'localhost:11434' }, null, /not a web address/],
  ['no model', { EMBEDDINGS_MODEL: '' }, null, /EMBEDDINGS_MODEL is not set/],
  ['no key', { EMBEDDINGS_API_KEY: '' }, null, /401; set EMBEDDINGS_API_KEY$/],
  ['a wrong key', { EMBEDDINGS_API_KEY: `${EMBEDDINGS_KEY}x` }, null, /401; check EMBEDDINGS_API_KEY$/],
  ['a broken key', { EMBEDDINGS_API_KEY: `${EMBEDDINGS_KEY}\nx` }, null, /copy the key again/],
  [
    'an echoed key',
    {},
    [403, { error: `${EMBEDDINGS_KEY} or ${EMBEDDINGS_KEY.slice(0, 12)}` }],
    /\(\*\*\* or \*\*\*\)/,
  ],
  ['a spent quota', {}, [429, { error: { message: 'No quota' } }, { 'retry-after': '3600' }], /429 \(No quota\)/],
  ['a redirect', {}, [308, '', { location: '/elsewhere' }], /redirects to/],
  ['embeddings turned off', {}, [501, { error: { message: 'Start it with `--embeddings`' } }], /--embeddings/],
  ['a web page', {}, [200, '<html>'], /OpenAI-compatible/],
  ["Ollama's own protocol", {}, [200, { embedding: [] }], /OpenAI-compatible/],
  ['too few vectors', {}, vectors([1]), /a vector for each text/],
  ['a null in a vector', {}, vectors([1], [null]), /a vector for each text/],
  ['vectors of two sizes', {}, vectors([1], [1, 2]), /different sizes/],
])('%s gets a clear error without the key', async (_, env, answer, wording) => {
  const { search } = await searchable(STORIES, { intercept: () => answer });
  const error = await search('cars', { env }).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(UserError);
  expect(error.message).toMatch(wording);
  expect(error.message).not.toContain('sk-test');
});

test.each([
  ['http://localhost:8080', 'http://localhost:8080/v1/embeddings'],
  [' http://localhost:11434/v1/ ', 'http://localhost:11434/v1/embeddings'],
  ['https://ai.example/openai/embeddings?api-version=1', 'https://ai.example/openai/embeddings?api-version=1'],
])('the address %s is posted to as %s', (written, route) => {
  expect(endpointIn({ EMBEDDINGS_URL: written, EMBEDDINGS_MODEL: 'small' }).url.href).toBe(route);
});

test('a newer vectors.db is refused untouched, and a damaged one is named', async () => {
  const { best, file } = await searchable(STORIES);
  await best('cars');
  const sound = readFileSync(file);
  openSqlite(file).exec('PRAGMA user_version = 99').close();
  const newer = readFileSync(file);
  await expect(best('cars')).rejects.toThrow('vectors.db was written by a newer');
  expect(readFileSync(file).equals(newer)).toBe(true);
  writeFileSync(file, sound.fill(7, 8192));
  await expect(best('cars')).rejects.toThrow('vectors.db is damaged');
});

test('a server answers while a backlog is embedded, and says what it could not rank by meaning', async () => {
  const { server, workspace, store } = await searchable(STORIES);
  let release: () => void;
  const held = new Promise<void>((resolve) => (release = resolve));
  server.rules.intercept = (inputs) => (inputs.includes(SAMPLE_TEXT) ? undefined : held);
  const options = { env: server.env, signal: new AbortController().signal, waitMs: 10, warn: vi.fn() };
  const served = new ServedSearch(workspace, store, options);
  expect(await served.search({ query: 'puppy', limit: 5 })).toMatchObject({
    results: [{ title: 'Pets' }],
    warnings: [expect.stringMatching(/not embedded yet.* 3 pages of news/)],
  });
  release();
  await expect
    .poll(() => served.search({ query: 'cars', limit: 1 }))
    .toMatchObject({ results: [{ title: 'Motors' }], warnings: [], semantic: true });
  expect([server.passages().length, options.warn.mock.calls]).toEqual([3, []]);
});
