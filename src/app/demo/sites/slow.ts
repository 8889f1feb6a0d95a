import type { RequestListener } from 'node:http';
import { factPages, sendPage } from './layout.js';

const THINKING_MS = 900;

/** A host that takes its time over every page. */
export function slowSite(): RequestListener {
  const pages = factPages(
    'The Lighthouse Archive',
    'lighthouses',
    ['Country', 'First lit'],
    [
      ['Cordouan', 'France', 1611],
      ['Sandy Hook', 'United States', 1764],
      ['Bell Rock', 'Scotland', 1811],
      ['Cape Agulhas', 'South Africa', 1849],
      ['Cape Byron', 'Australia', 1901],
      ['Fastnet', 'Ireland', 1904],
    ],
  );
  return ({ url = '/' }, response) => {
    setTimeout(() => sendPage(response, pages, url), pages.has(url) ? THINKING_MS : 0).unref();
  };
}
