// Scores the article reader on a copy of Zyte's article-extraction-benchmark (MIT), which its authors labelled.
// Usage: node bench/articles.js PATH [--pages]
// PATH holds ground-truth.json and html/ID.html.gz. --pages lists each page's score, the worst first.
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { gunzipSync } from 'node:zlib';
import { build } from 'esbuild';

const SHINGLE_LENGTH = 4;

async function loadReader() {
  const folder = mkdtempSync(join(tmpdir(), 'articles-'));
  const outfile = join(folder, 'reader.cjs');
  try {
    const entryPoints = [join(import.meta.dirname, '../src/extract/create-page-reader.ts')];
    await build({ entryPoints, outfile, bundle: true, platform: 'node', logLevel: 'error' });
    const { default: bundle } = await import(pathToFileURL(outfile));
    return await bundle.createPageReader({ name: 'articles' });
  } finally {
    rmSync(folder, { recursive: true });
  }
}

function shingles(text) {
  const words = text.match(/[\p{L}\p{N}_]+/gu) ?? [];
  const counts = new Map();
  const total = words.length === 0 ? 0 : Math.max(1, words.length - SHINGLE_LENGTH + 1);
  for (let at = 0; at < total; at++) {
    const shingle = words.slice(at, at + SHINGLE_LENGTH).join(' ');
    counts.set(shingle, (counts.get(shingle) ?? 0) + 1);
  }
  return { counts, total };
}

/** A page from which nothing was extracted scores 0 on both counts. */
function scorePage(truth, extracted) {
  const [wanted, given] = [shingles(truth), shingles(extracted)];
  let shared = 0;
  for (const [shingle, count] of given.counts) shared += Math.min(count, wanted.counts.get(shingle) ?? 0);
  return { precision: shared / (given.total || 1), recall: shared / (wanted.total || 1) };
}

function summary(pages) {
  const mean = (key) => pages.reduce((sum, page) => sum + page[key], 0) / pages.length;
  const [precision, recall] = [mean('precision'), mean('recall')];
  const f1 = (2 * precision * recall) / (precision + recall || 1);
  return `F1 ${f1.toFixed(4)}  precision ${precision.toFixed(3)}  recall ${recall.toFixed(3)}`;
}

const { positionals, values } = parseArgs({ allowPositionals: true, options: { pages: { type: 'boolean' } } });
const [path] = positionals;
if (!path) {
  console.error('Usage: node bench/articles.js PATH [--pages]');
  process.exit(2);
}

const reader = await loadReader();
const truths = Object.entries(JSON.parse(readFileSync(join(path, 'ground-truth.json'), 'utf8'))).sort();
let cpuMs = 0;
const pages = truths.map(([id, { url, articleBody }]) => {
  const body = gunzipSync(readFileSync(join(path, 'html', `${id}.html.gz`)));
  const before = process.cpuUsage();
  // The benchmark saved every page as UTF-8, whatever its <meta> says.
  const { items } = reader.read({ url, contentType: 'text/html; charset=utf-8', body }, reader.visitForStartUrl(url));
  const { user, system } = process.cpuUsage(before);
  cpuMs += (user + system) / 1000;
  return { id, url, item: items[0], ...scorePage(articleBody, items[0]?.content ?? '') };
});

if (values.pages) {
  for (const page of pages.toSorted((left, right) => left.precision + left.recall - right.precision - right.recall)) {
    console.log(`${page.id.slice(0, 8)}  ${summary([page])}  ${page.url}`);
  }
}
const half = Math.ceil(pages.length / 2);
const filled = (field) => `${field} ${pages.filter(({ item }) => item?.[field]).length}`;
console.log(`${pages.length} pages    ${summary(pages)}`);
console.log(`first half  ${summary(pages.slice(0, half))}`);
console.log(`second half ${summary(pages.slice(half))}`);
console.log(`pages with ${['title', 'author', 'published_date'].map(filled).join(', ')}`);
console.log(`${(cpuMs / pages.length).toFixed(1)} ms of CPU a page`);
