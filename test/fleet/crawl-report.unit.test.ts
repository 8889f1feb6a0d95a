import { PassThrough } from 'node:stream';
import { setImmediate } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { JobOutput } from '../../src/fleet/job-output.js';
import { LocalLauncher } from '../../src/fleet/local-launcher.js';

// Without /proc, reading the limits starts a shell.
vi.mock('../../src/machine/resources/process-limits.js');

const counts = { pages: 3, items: 2, succeeded: 3, refused: 0, failed: 0, incremental: false };
const result = (changes = {}) => JSON.stringify({ type: 'result', counts, output: '/x', failure: null, ...changes });

/** The result of a crawler that reports these lines and exits 0. */
async function resultAfter(lines) {
  const reports = new PassThrough();
  reports.end(`${lines.join('\n')}\n`);
  const child = { outputs: [null, null, reports], ended: setImmediate({ exitCode: 0, signal: null }) };
  const orderFor = () => ({ workspace: { dataDir: '/data' } });
  const launcher = new LocalLauncher({ keeper: { spawn: () => child }, orderFor, limitsFor: () => ({}) });
  const launched = await launcher.launch({ spider: 'a', command: null }, new JobOutput(null, () => {}, 'builtin'));
  return (await launched.ended).result;
}

test.each([
  'not json',
  'null',
  '7',
  '[]',
  '{"type":"progress"}',
  '{"type":"other","counts":{"pages":1,"items":1}}',
  result({ counts: null }),
  result({ counts: { ...counts, items: '2' } }),
  result({ output: 5 }),
  result({ failure: 'yes' }),
  result({ failure: { reason: 'toString', detail: '' } }),
  result({ failure: { reason: 'empty' } }),
])('the report %s is ignored, and is no success', async (line) => {
  expect(await resultAfter([line, result()])).toMatchObject({ outcome: 'ok', items: 2, output: '/x' });
  expect(await resultAfter([line])).toMatchObject({ outcome: 'failed', reason: 'exit' });
});
