import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { loggedCommand, renderCommand } from '../../src/fleet/command-template.js';
import { NAME_SLOT, spidersOfRows } from '../../src/fleet/job-log-spiders.js';
import { LineSplitter } from '../../src/fleet/line-splitter.js';
import { ScrapyLog } from '../../src/fleet/scrapy-log.js';
import { SpiderLog } from '../../src/fleet/spider-log.js';
import { scratch } from '../support/scratch.js';

const holds = (numRuns, ...parts) => fc.assert(fc.property(...parts), { seed: 1, numRuns });

test('however a stream is cut up, its lines come out whole', () => {
  holds(200, fc.array(fc.stringMatching(/^[aé\n]{0,9}$/)), (chunks) => {
    const splitter = new LineSplitter();
    const pieces = [...chunks.map((chunk) => splitter.take(Buffer.from(chunk))), splitter.flush()].filter(Boolean);
    expect(pieces.every((piece) => piece.at(-1) === 10)).toBe(true);
    expect(pieces.join('')).toBe(chunks.join('').replace(/[^\n]$/, '$&\n'));
  });
});

test('a value reaches the command as one word, quoted or not', () => {
  holds(30, fc.stringMatching(/^[a '"$`\\;*{}&]{1,12}$/), (output) => {
    const command = renderCommand(`printf '%s|' {output} "{output}" '{}'`, { spider: 'a.b', project: 'p', output });
    expect(execFileSync('sh', ['-c', command], { encoding: 'utf8' })).toBe(`${output}|${output}|a.b|`);
  });
});

test('a logged command gives its spider back', () => {
  const template = fc.constantFrom(
    'scrapy crawl {}',
    './scrapai crawl "{}" --project {project}',
    'run --out {output} --name={} -v',
    'python spiders/{}.py --project {}',
    'make\tall',
  );
  holds(300, template, fc.stringMatching(/^[a-zé0-9_][a-z0-9_.-]{0,12}$/), fc.boolean(), (text, spider, flagged) => {
    const logged = (name) => loggedCommand(text, { spider: name, project: 'p', output: `/my data/${name}/out` });
    const rows = [{ command: logged(spider) + (flagged ? ' --later' : ''), succeeded: true }];
    expect([...spidersOfRows(rows, [logged(NAME_SLOT)], 'p').succeeded.keys()]).toEqual([spider]);
  });
});

test('a Scrapy that started and never closed has failed, whatever its wrapper says', () => {
  const log = new ScrapyLog();
  log.read('INFO: Scrapy 2.11.0 started (bot: shop)\nINFO: Crawled 9 pages (at 9 pages/min), scraped 4 items\n');
  expect([log.pages, log.items, log.failure.reason]).toEqual([9, 4, 'exit']);
});

test("a spider's log rotates, so that it cannot fill the disk", () => {
  const file = `${scratch()}/a.log`;
  const log = new SpiderLog(file, expect.unreachable, 4);
  for (const line of ['one\n', 'two\n', 'three\n']) log.append(Buffer.from(line));
  log.close();
  expect([readFileSync(`${file}.1`, 'utf8'), readFileSync(file, 'utf8')]).toEqual(['two\n', 'three\n']);
});
