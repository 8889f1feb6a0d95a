import { setImmediate as nextLoopTurn } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { BROKEN, PAGE, SLOPPY, serveAnswers } from '../../support/odd-answers.js';
import { fetcherFor, serveRaw } from './harness.js';

/** The page that each answer leads to, or its failure. */
async function pagesFrom(answers, { write = undefined, settings = {}, ...request } = {}) {
  const { origin, close } = await serveAnswers(answers, write);
  onTestFinished(close);
  const read = async (path) => {
    const answer = await fetcherFor(origin, settings).get(origin + path, request);
    if (answer.status === 302) return read(answer.headers.location);
    return answer.ok ? answer.body.toString() : answer;
  };
  const pages = [];
  for (const index of answers.keys()) pages.push(await read(`/${index}`));
  return pages;
}

test.each(Object.entries(SLOPPY))('reads a page that comes with %s', async (_name, answer) => {
  expect(await pagesFrom([answer])).toEqual([PAGE]);
  expect(await pagesFrom([answer], { truncateAt: 10_000 })).toEqual([PAGE]);
});

test.each(Object.entries(BROKEN))('refuses %s, and will try again', async (_name, answer) => {
  expect(await pagesFrom([answer])).toMatchObject([{ ok: false, retryable: true }]);
  expect(await pagesFrom([answer], { truncateAt: 10_000 })).toMatchObject([{ ok: false, retryable: true }]);
});

test('reads the same page wherever the packets are divided', async () => {
  const sizes = fc.array(fc.integer({ min: 1, max: 30 }), { minLength: 1, maxLength: 20 });
  const property = fc.asyncProperty(fc.constantFrom(...Object.values(SLOPPY)), sizes, async (answer, cuts) => {
    const write = async (socket, bytes) => {
      let rest = bytes;
      for (const size of cuts) {
        socket.write(rest.subarray(0, size));
        rest = rest.subarray(size);
        await nextLoopTurn();
      }
      socket.end(rest);
    };
    expect(await pagesFrom([answer], { write })).toEqual([PAGE]);
  });
  await fc.assert(property, { seed: 1, numRuns: 60 });
});

test('keeps a connection through sloppy answers, chunked ones and those with no body', async () => {
  const notModified = 'HTTP/1.1 304 Not Modified\r\nTransfer-Encoding: chunked\r\n\r\n';
  const answers = [SLOPPY['a trailer with no colon'], notModified, SLOPPY['a space in a name'], SLOPPY['early hints']];
  let connections = 0;
  const origin = await serveRaw((socket) => {
    connections += 1;
    socket.on('data', () => socket.write(answers.shift(), 'latin1'));
  });
  const { text } = fetcherFor(origin);
  const pages = [await text(origin), await text(origin), await text(origin), await text(origin)];
  expect([pages, connections]).toEqual([[PAGE, '', PAGE, PAGE], 1]);
});

test('keeps the last byte of a header in UTF-8, and each of its cookies', async () => {
  const head = 'HTTP/1.1 301\r\nLocation : /voilà\r\nSet-Cookie: a=1\r\nSet-Cookie: b=2\r\n\r\n';
  const requests = [];
  const origin = await serveRaw((socket) =>
    socket.on('data', (data) => socket.end(head, () => requests.push(`${data}`))),
  );
  const { get } = fetcherFor(origin);
  expect(await get(origin)).toMatchObject({ headers: { location: '/voil%C3%A0' } });
  await get(origin);
  await expect.poll(() => requests[1]).toContain('cookie: a=1; b=2');
});

test('gives up on a head that never ends, and on a sloppy gzip bomb', async () => {
  const bomb = gzipSync(Buffer.alloc(2 ** 21)).toString('latin1');
  const answers = [
    `HTTP/1.1 200 OK\r\n${'X: y\r\n'.repeat(50_000)}`,
    `HTTP/1.1 200 OK\r\nContent-Encoding: gzip\r\n\r\n${bomb.slice(0, -8)}`,
  ];
  expect(await pagesFrom(answers, { settings: { DOWNLOAD_MAXSIZE: 2 ** 20 } })).toMatchObject([
    { fault: 'bad-response', detail: expect.stringContaining('256 KB') },
    { fault: 'too-large' },
  ]);
});

test('takes a part of a page when the definition asks for one', async () => {
  const settings = { DEFAULT_REQUEST_HEADERS: { Range: 'bytes=0-98' } };
  expect(await pagesFrom([BROKEN['a 206 with part of the page']], { settings })).toEqual([PAGE.slice(0, 99)]);
});
