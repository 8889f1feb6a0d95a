import { randomUUID } from 'node:crypto';
import type { RequestListener } from 'node:http';
import { factPages, sendHtml, sendPage } from './layout.js';

/** Shows an interstitial until its script has run and set a cookie, as sites behind Cloudflare do. */
export function guardedSite(): RequestListener {
  const pages = factPages(
    'Birds of the Estuary',
    'birds',
    ['Species', 'Habitat'],
    [
      ['Avocet', 'Recurvirostra avosetta', 'Shallow lagoons'],
      ['Curlew', 'Numenius arquata', 'Mudflats and wet pasture'],
      ['Kingfisher', 'Alcedo atthis', 'Slow, clear streams'],
      ['Little Egret', 'Egretta garzetta', 'Salt marsh creeks'],
      ['Oystercatcher', 'Haematopus ostralegus', 'Mussel beds'],
      ['Sanderling', 'Calidris alba', 'The edge of the surf'],
    ],
  );
  const clearance = `clearance=${randomUUID()}`;
  const interstitial = `<!doctype html><title>Just a moment...</title><p>Checking your browser.</p>
<script>setTimeout(() => { document.cookie = '${clearance}; path=/'; location.reload(); }, 600)</script>`;
  return ({ url, headers }, response) => {
    if (url === '/robots.txt' || headers.cookie?.includes(clearance)) sendPage(response, pages, url);
    else sendHtml(response, interstitial, 503);
  };
}
