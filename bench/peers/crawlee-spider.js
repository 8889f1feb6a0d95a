import { createWriteStream } from 'node:fs';
import { CheerioCrawler, Configuration, LogLevel, log } from '@crawlee/cheerio';

const [startUrl, output] = process.argv.slice(2);
const items = createWriteStream(output);
log.setLevel(LogLevel.ERROR);

const options = {
  minConcurrency: 8,
  maxConcurrency: 8,
  async requestHandler({ $, request, enqueueLinks }) {
    const item = {
      url: request.loadedUrl,
      title: $('h1.title').text(),
      price: Number($('span.price').text()),
      tags: Array.from($('li.tag'), (tag) => $(tag).text()),
    };
    items.write(`${JSON.stringify(item)}\n`);
    await enqueueLinks({ regexps: [/\/page\//] });
  },
};

// Its queue stays in memory, which is its fastest setting.
await new CheerioCrawler(options, new Configuration({ persistStorage: false })).run([startUrl]);
items.end();
