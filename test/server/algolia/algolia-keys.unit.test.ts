import { expect, test } from 'vitest';
import { patchedConfig } from '../../../src/app/algolia/patched-config.js';
import { withProjectDefaults } from '../../../src/spiders/project-defaults.js';
import { parseSchedule } from '../../../src/spiders/schedule.js';

test.each([
  ['every 1 day at 3:00 pm', '0 15 * * *'],
  ['Every weekday at 12:00 am', '0 0 * * 1-5'],
  ['at 6:30 am on Monday and Friday', '30 6 * * 1,5'],
  ['on the 15th day of the month', '0 0 15 * *'],
])('the schedule "%s" is %s in UTC', (words, cron) => {
  expect(parseSchedule(words)).toEqual({ cron, timezone: 'UTC' });
});

test('a time of day is never taken for part of an interval', () => {
  expect(() => parseSchedule('every 2 weeks at 3:00 pm')).toThrow('is not a schedule');
});

test("maxUrls becomes the crawler's page limit", () => {
  const { settings } = withProjectDefaults({ name: 'a', maxUrls: 3 }, { settings: { CLOSESPIDER_PAGECOUNT: 9 } });
  expect(settings).toEqual({ CLOSESPIDER_PAGECOUNT: 3 });
});

test("dropping a spider's own headers does not hand its site the project's secret ones", () => {
  const definition = { name: 'a', start_urls: ['https://picked.example/'], settings: { DEFAULT_REQUEST_HEADERS: {} } };
  const defaults = { settings: { DEFAULT_REQUEST_HEADERS: { Authorization: 'Bearer of-the-project' } } };
  const crawler = { project: 'p', spider: 'a', definition, defaults };
  expect(() => patchedConfig(crawler, { settings: null }, true)).toThrow('secret header authorization');
});
