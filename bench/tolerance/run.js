// Serves odd HTTP answers to the crawler, curl, Scrapy and Chromium: node bench/tolerance/run.js [UNDICI_FOLDER]
import table from 'text-table';
import { BROKEN, PAGE, SLOPPY, serveAnswers } from '../../test/support/odd-answers.js';
import { browser, crawler, curl, scrapy, undici } from './clients.js';

const [undiciFolder] = process.argv.slice(2);
const clients = { crawler, curl, Scrapy: scrapy, Chromium: browser };
if (undiciFolder) clients.undici = (urls) => undici(urls, undiciFolder);

const answers = { ...SLOPPY, ...BROKEN };
const names = Object.keys(answers);
const server = await serveAnswers(Object.values(answers));
const urls = names.map((_, index) => `${server.origin}/${index}`);
const columns = [];
try {
  for (const read of Object.values(clients)) {
    columns.push((await read(urls)).map((body) => (body === null ? 'refused' : body === PAGE ? 'read' : 'wrong')));
  }
} finally {
  server.close();
}

const tally = (group, result) =>
  columns.map((column) => names.filter((name, row) => name in group && column[row] === result).length);
const totals = [
  [`sloppy answers read, of ${Object.keys(SLOPPY).length}`, ...tally(SLOPPY, 'read')],
  [`broken answers refused, of ${Object.keys(BROKEN).length}`, ...tally(BROKEN, 'refused')],
];
const rows = names.map((name, row) => [name, ...columns.map((column) => column[row])]);
console.log(table([['', ...Object.keys(clients)], ...rows, ...totals]));
process.exitCode = names.every((name, row) => columns[0][row] === (name in SLOPPY ? 'read' : 'refused')) ? 0 : 1;
