import { expect, test } from 'vitest';
import { PageTraffic } from '../../../src/crawl/fetch/browser/page-traffic.js';
import { limitsOf } from '../../../src/crawl/fetch/limits.js';

test("blocks a page's requests past the limit and says so once, and a listing's next page starts afresh", async () => {
  const said = [];
  const hooks = { waitForTurn: async () => {}, log: (line) => said.push(line) };
  const traffic = new PageTraffic({ url: 'http://me:secret@shop.example/list', kind: 'page' }, hooks, limitsOf());
  const ask = () => traffic.admitResource(new URL('http://shop.example/data'), 'Fetch').catch(() => false);
  const admitted = await Promise.all(Array.from({ length: 510 }, ask));
  expect(admitted.filter(Boolean)).toHaveLength(500);
  expect(traffic.withheld).toBe('it made more than 500 requests');
  expect(said).toEqual([`http://shop.example/list is read without the rest of its requests: ${traffic.withheld}`]);
  traffic.renew();
  expect([await ask(), traffic.withheld]).toEqual([true, undefined]);
});
