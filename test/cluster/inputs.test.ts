// biome-ignore-all lint/suspicious/noTemplateCurlyInString: this is how a variable is written
import { expect } from 'vitest';
import { fleet, project, verdicts } from '../support/fleet.js';
import { testWithPostgres } from '../support/postgres.js';
import { clusters } from './cluster.js';

const cluster = clusters();
const SCRAPY = `#!/bin/sh
[ "$1" = list ] && exec printf '%s\\n' a lacking
echo "key $KEY"
echo "{\\"words\\":\\"$5 $6 $7 $8\\",\\"key\\":\\"$KEY\\",\\"plugin\\":\\"$PARALLEL_CRAWL_SCRAPY\\"}" > "$4"
`;

testWithPostgres(
  "a worker gives a spider its arguments and limits, and its variables from the worker's own",
  async () => {
    const { flags, worker } = await cluster();
    const files = { '.venv/bin/scrapy': SCRAPY };
    await worker('w', ['--allow-exec'], { files, env: { ACME: 'sesame-0451' } });
    const f = fleet({
      ...files,
      ...project(
        {
          a: { command: undefined, args: { n: 1 }, env: { KEY: '${ACME}' }, settings: { DEPTH_LIMIT: 2 } },
          lacking: { command: undefined, args: { key: '${NOT_THERE}' }, retries: 3 },
          big: { command: 'sleep 60', maxMemory: '0.01M' },
        },
        { scrapy: true },
      ),
    });
    const report = await f.json(['p', ...flags, '--halt', 'never'], { env: { NOT_THERE: 'only here' } });
    expect(verdicts(report)).toEqual({ a: 'ok', big: 'memory', lacking: 'invalid' });
    expect(report.jobs[2]).toMatchObject({ attempts: 1, detail: expect.stringContaining('NOT_THERE') });
    expect(f.items('a')).toEqual([{ words: '-a n=1 -s DEPTH_LIMIT=2', key: 'sesame-0451', plugin: '1' }]);
    expect(f.read(report.jobs[0].log)).toBe('key ***\n');
  },
);
