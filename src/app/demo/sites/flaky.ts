import type { RequestListener } from 'node:http';
import { factPages, sendHtml, sendPage } from './layout.js';

const FAULTS = new Map<string, number | 'cut short'>([
  ['/trails/heron-marsh', 503],
  ['/trails/beacon-ridge', 'cut short'],
  ['/trails/old-railway', 500],
]);

/** Some pages fail at every other request, so each crawl meets the faults and gets past them on a retry. */
export function flakySite(): RequestListener {
  const pages = factPages(
    'Trail Reports',
    'trails',
    ['Distance km', 'Conditions'],
    [
      ['Heron Marsh', 4.5, 'Boardwalk slippery after rain'],
      ['Mill Stream', 3.2, 'Dry and level'],
      ['Three Coves', 11.8, 'Middle cove cut off at high tide'],
      ['Beacon Ridge', 14.1, 'Windy on top'],
      ['Bluebell Wood', 5.6, 'One fallen oak, easily climbed'],
      ['Salt Pans', 7.4, 'No shade, so carry water'],
      ['Old Railway', 18.9, 'Bring a torch for the tunnel'],
      ['Quarry Loop', 6.3, 'Goats on the path'],
    ],
  );
  const justFailed = new Set<string>();
  return ({ url = '/' }, response) => {
    const fault = FAULTS.get(url);
    if (fault === undefined || justFailed.delete(url)) return sendPage(response, pages, url);
    justFailed.add(url);
    if (fault !== 'cut short') return sendHtml(response, '<h1>Please try again</h1>', fault);
    response.write('<!doctype html><h1>Beacon Ri', () => response.destroy());
  };
}
