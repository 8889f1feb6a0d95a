import { expect, test } from 'vitest';
import { crawlctl } from '../support/commands.js';
import { fleet, project } from '../support/fleet.js';
import { serve } from '../support/server.js';

test('a scheduled spider that is paused over the API is reported as paused, and not as overdue', async () => {
  const { home, run, sql } = fleet(project(['late', 'resting'], { schedule: 'every 1 day' }));
  const [server] = await Promise.all([serve(home), run(['p'])]);
  await server.post('/api/1/crawlers/p:resting/pause');
  sql('UPDATE standings SET lastOkAt = lastOkAt - 172800000, lastEndedAt = lastEndedAt - 172800000');
  const { stdout } = await crawlctl(home, ['report', 'p']);
  expect(stdout).toMatch(/1 overdue.*\nOverdue\n {2}late .*\nPaused\n {2}resting +paused over the API since \d/s);
  expect((await server.get('/api/v1/fleet?state=paused')).body.spiders).toMatchObject([{ section: 'paused' }]);
});
