// Scores dates, titles, authors and text on pages that the people of trafilatura, htmldate and Fundus labelled.
// Usage: node bench/pages.js PATH [--failures FIELD]
// PATH holds labels.jsonl, whose lines name a gzipped `file` and give some of `date`, `instant`, `title`, `authors`,
// `with`, `without`, `summary` and `body`. --failures lists what a field gets wrong, in the tuning part alone.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { gunzipSync } from 'node:zlib';
import { FIELDS } from './extraction/field-scores.js';
import { loadReader } from './extraction/load-reader.js';
import { mean } from './extraction/shingles.js';
import { isHeldOut } from './extraction/site-split.js';

const { positionals, values } = parseArgs({ allowPositionals: true, options: { failures: { type: 'string' } } });
const [path] = positionals;
if (!path || (values.failures && !Object.hasOwn(FIELDS, values.failures))) {
  console.error(`Usage: node bench/pages.js PATH [--failures ${Object.keys(FIELDS).join('|')}]`);
  process.exit(2);
}

const read = await loadReader();
const pages = readFileSync(join(path, 'labels.jsonl'), 'utf8')
  .trim()
  .split('\n')
  .map((line) => {
    const label = JSON.parse(line);
    const body = gunzipSync(readFileSync(join(path, label.file)));
    return { label, ...read({ url: 'http://pages.test/page', contentType: 'text/html', body }) };
  });
const tuning = pages.filter(({ label }) => !isHeldOut(label));
const parts = { tuning, 'held out': pages.filter(({ label }) => isHeldOut(label)), all: pages };

for (const { label, item } of values.failures ? tuning : []) {
  const { right = true, ...result } = FIELDS[values.failures].judge(label, item) ?? {};
  if (!right) console.log(label.file, JSON.stringify(result));
}
for (const [name, part] of Object.entries(parts)) {
  const scores = Object.entries(FIELDS).map(([field, { judge, total }]) => {
    const results = part.flatMap(({ label, item }) => judge(label, item) ?? []);
    return `${field} ${total(results).toFixed(3)} (${results.length})`;
  });
  console.log(`${name.padEnd(9)} ${scores.join('  ')}`);
}
console.log(`${mean(pages.map(({ cpuMs }) => cpuMs)).toFixed(1)} ms of CPU a page, parsing included`);
