// Scores the article reader on a copy of Zyte's article-extraction-benchmark (MIT), which its authors labelled.
// Usage: node bench/articles.js PATH [--pages]
// PATH holds ground-truth.json and html/ID.html.gz. --pages lists each page's score, the worst first.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { gunzipSync } from 'node:zlib';
import { loadReader } from './extraction/load-reader.js';
import { f1, mean, sharedShare, WORDS } from './extraction/shingles.js';

function summary(pages) {
  const [precision, recall] = ['precision', 'recall'].map((key) => mean(pages.map((page) => page[key])));
  return `F1 ${f1(precision, recall).toFixed(4)}  precision ${precision.toFixed(3)}  recall ${recall.toFixed(3)}`;
}

const { positionals, values } = parseArgs({ allowPositionals: true, options: { pages: { type: 'boolean' } } });
const [path] = positionals;
if (!path) {
  console.error('Usage: node bench/articles.js PATH [--pages]');
  process.exit(2);
}

const read = await loadReader();
const truths = Object.entries(JSON.parse(readFileSync(join(path, 'ground-truth.json'), 'utf8'))).sort();
const pages = truths.map(([id, { url, articleBody }]) => {
  const body = gunzipSync(readFileSync(join(path, 'html', `${id}.html.gz`)));
  // The benchmark saved every page as UTF-8, whatever its <meta> says.
  const { item, cpuMs } = read({ url, contentType: 'text/html; charset=utf-8', body });
  const text = item.content ?? '';
  const [precision, recall] = [sharedShare(text, articleBody, WORDS), sharedShare(articleBody, text, WORDS)];
  return { id, url, cpuMs, precision, recall };
});

if (values.pages) {
  for (const page of pages.toSorted((left, right) => left.precision + left.recall - right.precision - right.recall)) {
    console.log(`${page.id.slice(0, 8)}  ${summary([page])}  ${page.url}`);
  }
}
console.log(`${pages.length} pages  ${summary(pages)}`);
console.log(`${mean(pages.map(({ cpuMs }) => cpuMs)).toFixed(1)} ms of CPU a page, parsing included`);
