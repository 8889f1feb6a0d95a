import { expect } from 'vitest';
import { loginWith, membersSite, TOKEN } from '../crawl/members-site.js';
import { links, spider } from '../crawl/sample-site.js';
import { fleet } from '../support/fleet.js';
import { pdfOf, servedPdf } from '../support/pdf.js';
import { testWithPostgres as test } from '../support/postgres.js';
import { scratch, writeFiles } from '../support/scratch.js';
import { clusters } from './cluster.js';

const cluster = clusters();

test('a worker reads a PDF behind its own copy of a login, and is blocked without one', async () => {
  const club = await membersSite((path) => (path === '/' ? links(['/a.pdf']) : servedPdf(pdfOf(['Members only']))));
  const c = await cluster();
  const f = fleet({ 'projects/p/spiders/s.json': spider(club.url, { SESSION: 'members', PDF_MODE: 'extract' }) });
  const logins = scratch();
  await c.worker('w1', [], { env: { SCRAPAI_SESSIONS_DIR: logins } });
  expect((await f.json(['p', ...c.flags])).jobs).toMatchObject([{ reason: 'blocked' }]);

  writeFiles(logins, { 'members.json': loginWith(TOKEN) });
  await f.run(['p', ...c.flags]);
  expect(f.items('s')).toMatchObject([{ title: 'a.pdf', content: 'Members only' }]);
});
