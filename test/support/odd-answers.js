// Answers that break HTTP's rules, for the tests and for bench/tolerance/run.js. Each is a Latin-1 string of bytes.
import { once } from 'node:events';
import { createServer } from 'node:net';
import { brotliCompressSync, deflateRawSync, deflateSync, gzipSync } from 'node:zlib';

export const PAGE = `<html><body>${Array.from({ length: 40 }, (_, n) => `<p>Paragraph ${n * n}</p>`).join('')}</body></html>`;

const packed = (compress, text = PAGE) => compress(Buffer.from(text, 'latin1')).toString('latin1');
const [GZIP, DEFLATE, BROTLI] = [gzipSync, deflateSync, brotliCompressSync].map((compress) => packed(compress));
const SIZE = PAGE.length;
const HEX = SIZE.toString(16);
const OK = 'HTTP/1.1 200 OK';
const CHUNKED = 'Transfer-Encoding: chunked';

const chunks = (body) => `${body.length.toString(16)}\r\n${body}\r\n0\r\n\r\n`;
const raw = (lines, body = PAGE, status = OK) =>
  `${[status, 'Content-Type: text/html', ...lines].join('\r\n')}\r\n\r\n${body}`;
const sized = (lines, body = PAGE, status = OK) => raw([...lines, `Content-Length: ${body.length}`], body, status);
const encoded = (encoding, body) => sized([`Content-Encoding: ${encoding}`], body);
const started = (status) => sized([], PAGE, status);
const partial = (range, body) => sized([`Content-Range: bytes ${range}`], body, 'HTTP/1.1 206 Partial Content');
const moved = (lines, body = '') => sized(lines, body, 'HTTP/1.1 302 Found');

/** There is only one page that each of these can mean. */
export const SLOPPY = {
  'a status line with no reason': started('HTTP/1.1 200'),
  'a status line with two spaces': started('HTTP/1.1  200  OK'),
  'a status line with a tab': started('HTTP/1.1\t200\tOK'),
  'a reason with no space before it': started('HTTP/1.1 200OK'),
  'a reason in Latin-1': started('HTTP/1.1 200 Tr\xe8s bien'),
  'a version in lower case': started('http/1.1 200 OK'),
  'version 1.2': started('HTTP/1.2 200 OK'),
  'version 2 over version 1': started('HTTP/2 200'),
  'a blank line before the status': `\r\n${sized([])}`,
  'a space before the status': ` ${sized([])}`,
  'a byte order mark before the status': `\xef\xbb\xbf${sized([])}`,
  'a 100 that nobody asked for': `HTTP/1.1 100 Continue\r\n\r\n${sized([])}`,
  'early hints': `HTTP/1.1 103 Early Hints\r\nLink: </a.css>\r\n\r\n${sized([])}`,
  'bare line feeds': sized([]).replaceAll('\r\n', '\n'),
  'a bare line feed after the headers': sized([]).replace('\r\n\r\n', '\r\n\n'),
  'a folded header': sized(['X-Note: one', '\ttwo']),
  'a space before the first header': sized([]).replace('\r\n', '\r\n X-Note: one\r\n'),
  'a space before a colon': sized(['X-Note : one']),
  'a space in a name': sized(['X Note: one']),
  'brackets in a name': sized(['X-Note[a]: one']),
  'Latin-1 in a name': sized(['X-N\xf6te: one']),
  'a header with no name': sized([': one']),
  'a header with no colon': sized(['Warning in line 3']),
  'a second status line': sized([OK]),
  'a control character in a value': sized(['X-Note: a\x01b\x7f']),
  'a bare carriage return in a value': sized(['X-Note: a\rb']),
  '90 KB of headers': sized(Array.from({ length: 30 }, (_, n) => `X-Note-${n}: ${'a'.repeat(3000)}`)),
  'the same length twice': sized([`Content-Length: ${SIZE}`]),
  'the same length twice in one header': raw([`Content-Length: ${SIZE}, ${SIZE}`]),
  'a length with a space before its colon': raw([`Content-Length : ${SIZE}`]),
  'a length with a plus sign': raw([`Content-Length: +${SIZE}`]),
  'a length with a semicolon': raw([`Content-Length: ${SIZE};`]),
  'a length with a tab after it': raw([`Content-Length: ${SIZE}\t`]),
  'an empty length': raw(['Content-Length:']),
  'a length of -1': raw(['Content-Length: -1']),
  'a length that is no number': raw(['Content-Length: null']),
  'no length': raw([]),
  'bytes after the body': `${sized([])}\r\n<!-- 0.2 s -->`,
  'chunks and a length': raw([CHUNKED, 'Content-Length: 5'], chunks(PAGE)),
  'a length and chunks': raw(['Content-Length: 5', CHUNKED], chunks(PAGE)),
  'chunked, said twice': raw([CHUNKED, CHUNKED], chunks(PAGE)),
  'a transfer encoding of identity': sized(['Transfer-Encoding: identity']),
  'gzip as a transfer encoding': raw(['Transfer-Encoding: gzip, chunked'], chunks(GZIP)),
  'spaces after a chunk size': raw([CHUNKED], `${HEX}  \r\n${PAGE}\r\n0\r\n\r\n`),
  'a chunk extension': raw([CHUNKED], `${HEX}; a=b c\r\n${PAGE}\r\n0\r\n\r\n`),
  'chunks with bare line feeds': raw([CHUNKED], `${HEX}\n${PAGE}\n0\n\n`),
  'no blank line after the last chunk': raw([CHUNKED], chunks(PAGE).slice(0, -2)),
  'a trailer with no colon': raw([CHUNKED], `${chunks(PAGE).slice(0, -2)}done\r\n\r\n`),
  'a comment after gzip': encoded('gzip', `${GZIP}<!-- cached -->`),
  'a line feed after gzip': encoded('gzip', `${GZIP}\n`),
  'gzip with no trailer': encoded('gzip', GZIP.slice(0, -8)),
  'gzip with half a trailer': encoded('gzip', GZIP.slice(0, -4)),
  'gzip in two members': encoded('gzip', packed(gzipSync, PAGE.slice(0, 99)) + packed(gzipSync, PAGE.slice(99))),
  'deflate called gzip': encoded('gzip', DEFLATE),
  'gzip called deflate': encoded('deflate', GZIP),
  'deflate with no header': encoded('deflate', packed(deflateRawSync)),
  'deflate with no trailer': encoded('deflate', DEFLATE.slice(0, -4)),
  'a comment after deflate': encoded('deflate', `${DEFLATE}<!-- cached -->`),
  'a comment after brotli': encoded('br', `${BROTLI}<!-- cached -->`),
  'an encoding of none': encoded('none', PAGE),
  'a 206 with the whole page': partial(`0-${SIZE - 1}/${SIZE}`, PAGE),
  'the same Location twice': moved(['Location: /page', 'Location: /page']),
  'a redirect with a damaged body': moved(['Location: /page', 'Content-Encoding: gzip'], GZIP.slice(0, 30)),
  'a redirect with a cut body': moved(['Location: /page'], 'Moved to /page').slice(0, -5),
};

/** These are cut short, or could mean two things. */
export const BROKEN = {
  'cut headers': `${OK}\r\nContent-Type: text/html\r\nContent-Le`,
  'a body short of its length': sized([]).slice(0, -99),
  'a body short of a repeated length': sized([`Content-Length: ${SIZE}`]).slice(0, -99),
  'two lengths': sized(['Content-Length: 99']),
  'a cut chunk': raw([CHUNKED], chunks(PAGE).slice(0, -99)),
  'no last chunk': raw([CHUNKED], chunks(PAGE.slice(0, 99)).slice(0, -5)),
  'a chunk longer than its size': raw([CHUNKED], `63\r\n${PAGE}\r\n0\r\n\r\n`),
  'cut gzip': encoded('gzip', GZIP.slice(0, -30)),
  'gzip with a cut second member': encoded('gzip', packed(gzipSync, '<!doctype html>') + GZIP.slice(0, -30)),
  'gzip with a wrong checksum': encoded('gzip', `${GZIP.slice(0, -8)}\0\0\0\0${GZIP.slice(-4)}`),
  'plain text called gzip': encoded('gzip', PAGE),
  'cut deflate': encoded('deflate', DEFLATE.slice(0, -30)),
  'cut brotli': encoded('br', BROTLI.slice(0, -30)),
  'a 206 with part of the page': partial(`0-98/${SIZE}`, PAGE.slice(0, 99)),
  'a 206 of an unknown whole': partial('0-98/*', PAGE.slice(0, 99)),
  'no status line': PAGE,
};

/** Answers `/N` with the Nth of `answers` and any other path with the page, and closes each connection. */
export async function serveAnswers(answers, write = (socket, bytes) => socket.end(bytes)) {
  const server = createServer({ noDelay: true }, (socket) => {
    socket.on('error', () => {});
    socket.once('data', (request) => {
      const answer = answers[/^GET \/(\d+) /.exec(request)?.[1]] ?? sized(['Connection: close']);
      write(socket, Buffer.from(answer, 'latin1'));
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { origin: `http://127.0.0.1:${server.address().port}`, close: () => void server.close() };
}
