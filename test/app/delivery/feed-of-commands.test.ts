import { cpSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { acceptSpiders } from '../../../src/app/operate/accept.js';
import { scratch, writeFiles } from '../../support/scratch.js';
import { comparable, live, published, replayed, told } from './published.js';

const definition = (more = {}) => ({ 'projects/p/spiders/s.json': { command: 'true', ...more } });
const page = (name, more = {}) => ({ url: `https://site.example/${name}`, ...more });

test('a complete crawl gives what is new, changed and gone, and the time of the crawl is no change', async () => {
  const { publish, changes, exported } = published(scratch(definition()));
  await publish([page('a', { n: 1, scraped_at: 'one' }), page('b', { download_format: 'pdf' }), page('c')]);
  const first = await changes();
  await publish([page('a', { scraped_at: 'two', n: 1 }), page('b', { download_format: 'epub' }), page('d')]);
  const second = await changes(first.at(-1).cursor);
  expect([told(first), told(second)]).toEqual([
    ['new a', 'new b', 'new c'],
    ['gone c', 'changed b', 'new d'],
  ]);
  expect(second[0]).toMatchObject({ id: first[2].id, spider: 's', item: null });
  expect((await exported()).filter(({ gone }) => gone)).toEqual([page('c', { gone: true, gone_at: second[0].at })]);
  expect(await exported('s', Date.parse(second[0].at))).toContainEqual(expect.objectContaining({ gone: true }));
  expect(await changes(second.at(-1).cursor)).toEqual([]);
});

test('long ids keep their digits, and other idFields make other items of the same files', async () => {
  const home = scratch(definition({ idFields: 'sku' }));
  const { publish, changes, exported } = published(home);
  const lines = ['{"url":"u","sku":9007199254740992}', '{"url":"u","sku":9007199254740993}'];
  for (const line of lines) await publish([line], { incremental: true });
  const before = await changes();
  expect(before.map(({ op }) => op)).toEqual(['new', 'new']);
  expect(before.lines[1]).toContain(`"item":${lines[1]}`);
  expect(await exported()).toHaveLength(2);

  writeFiles(home, definition());
  expect(told(await changes(before[1].cursor))).toEqual(['gone u', 'gone u', 'new u', 'changed u']);
  expect(await exported()).toHaveLength(1);
});

test('whatever is published and whenever it is read, the feed adds up to export --all', async () => {
  const item = fc.record(
    { url: fc.constantFrom('a', 'b', 'c'), sku: fc.constantFrom(1, 2, null), price: fc.nat(1) },
    { requiredKeys: ['price'] },
  );
  const night = fc.record({
    items: fc.array(item, { minLength: 1, maxLength: 5 }),
    incremental: fc.constantFrom(false, false, true),
    reads: fc.nat(4),
  });
  const check = async (idFields, nights) => {
    const { publish, changes, exported } = published(scratch(definition({ idFields })));
    const read = [];
    for (const { items, incremental, reads } of nights) {
      await publish(items, { incremental });
      if (reads > 0) read.push(...(await changes(read.at(-1)?.cursor, { limit: reads })));
    }
    read.push(...(await changes(read.at(-1)?.cursor)));
    expect(read).toEqual([...(await changes())]);
    expect(
      replayed(read)
        .map((one) => JSON.stringify(one))
        .sort(),
    ).toEqual(comparable(live(await exported())));
  };
  const nights = fc.array(night, { minLength: 3, maxLength: 5 });
  await fc.assert(fc.asyncProperty(fc.constantFrom(undefined, ['sku']), nights, check), {
    seed: 1,
    endOnFailure: true,
    numRuns: Number(process.env.FEED_RUNS ?? 5),
  });
});

test('a held crawl joins the feed only when it is accepted, and one cursor serves any choice of spiders', async () => {
  const { workspace, store, publish, changes } = published(scratch(definition()));
  await publish([page('a')]);
  await publish([page('b')], { spider: 'other' });
  expect((await publish([page('c')], { limits: { minItems: 2 } })).failure.reason).toBe('held');
  const first = await changes();
  expect(told(first)).toEqual(['new a', 'new b']);
  await acceptSpiders(workspace, store, 'p', ['s']);
  expect(told(await changes(first[0].cursor, { spiders: ['s'] }))).toEqual(['gone a', 'new c']);
  await expect(changes(undefined, { spiders: ['othre'] })).rejects.toThrow('has no spider "othre"');
});

test('a foreign cursor is refused, and so is one from after the backup that was restored', async () => {
  const [home, elsewhere] = [scratch(definition()), published(scratch(definition()))];
  const { publish, changes } = published(home);
  await Promise.all([publish([page('a')]), elsewhere.publish([page('a')])]);
  const [[own], [foreign]] = [await changes(), await elsewhere.changes()];
  const [feed, backup] = [join(home, 'data/p/@feed'), join(home, 'backup')];
  cpSync(feed, backup, { recursive: true });
  await publish([page('a', { n: 2 })]);
  const [later] = await changes(own.cursor);
  rmSync(feed, { recursive: true });
  cpSync(backup, feed, { recursive: true });
  expect(told(await changes(own.cursor))).toEqual(['changed a']);
  for (const cursor of [foreign.cursor, later.cursor, '17', "' OR 1"]) {
    await expect(changes(cursor)).rejects.toThrow('the cursor is not from the changes of p');
  }
});

test('deleted files, a deleted crawl.db and a damaged one cost the feed nothing that it has, and are named', async () => {
  const home = scratch(definition());
  const { publish, changes } = published(home);
  await publish([page('a')], { incremental: true });
  await changes();
  const { output } = await publish([page('b')], { incremental: true });
  await publish([page('c')], { incremental: true });
  rmSync(output);
  expect((await changes()).warnings).toEqual([
    expect.stringContaining('was deleted before the change feed had read it'),
  ]);

  rmSync(join(home, 'data/p/s/crawl.db'));
  for (const end of ['-wal', '-shm']) rmSync(join(home, `data/p/s/crawl.db${end}`), { force: true });
  writeFiles(home, {
    'data/p/s/2999-01-01/crawl_000000.jsonl': JSON.stringify(page('d')),
    'data/p/s/crawl.db': 'x'.repeat(999),
  });
  await publish([page('e')], { spider: 'other' });
  const read = await changes();
  expect([told(read), read.warnings]).toEqual([['new a', 'new c', 'new e'], [expect.stringContaining('s must wait')]]);
  writeFileSync(join(home, 'data/p/s/crawl.db'), '');
  rmSync(join(home, 'data/p/s/latest.jsonl'));
  expect(told(await changes(read.at(-1).cursor))).toEqual(['new d']);
});

test('a crawl that was warned of failed pages marks nothing gone, and the next sound one does', async () => {
  const { publish, changes, exported } = published(scratch(definition()));
  await publish([page('a'), page('b')]);
  const loggedCounts = { pages: 20, succeeded: 10, refused: 10 };
  expect((await publish([page('a')], { loggedCounts })).warnings).toMatchObject([{ check: 'failed-pages' }]);
  const read = await changes();
  expect([told(read), live(await exported()).length]).toEqual([['new a', 'new b'], 2]);
  await publish([page('a')]);
  expect([told(await changes(read[1].cursor)), live(await exported()).length]).toEqual([['gone b'], 1]);
});

test('readers that come at once get the same changes, each once', async () => {
  const { publish, changes } = published(scratch(definition()));
  for (const name of ['a', 'b']) await publish([page(name)]);
  const [first, ...others] = await Promise.all([changes(), changes(), changes()]);
  expect([told(first), ...others]).toEqual([['new a', 'gone a', 'new b'], first, first]);
});
