import { expect, test, vi } from 'vitest';
import { syncFiles } from '../../../src/app/definitions/sync-files.js';
import { withoutSecretsOf } from '../../../src/app/delivery/destinations/make-destination.js';
import { withDestinations } from '../../../src/app/delivery/plan-delivery.js';
import { checkProject } from '../../../src/spiders/check-project.js';
import { workspaceIn } from '../../support/databases.js';
import { scratch } from '../../support/scratch.js';

const faultOf = (deliver) => {
  try {
    return checkProject({ deliver }, 'project.json');
  } catch (error) {
    return error.message;
  }
};
const app = { name: 'app', to: 'https://app.example/hunter2' };

test.each([
  [[{ name: 'db', to: 'mysql://user:hunter2@host/db' }], 'start it with postgresql://'],
  [[{ ...app, table: 'items' }], 'is only for PostgreSQL'],
  [[{ name: 'db', to: 'postgresql://user:hunter2@host', table: 'a; DROP TABLE b' }], 'is not a table'],
  [[app, app], '"app" is taken'],
  [[{ to: app.to }], 'name'],
  [app.to, 'deliver'],
])('a faulty destination is named without its address: %#', (deliver, words) => {
  expect(faultOf(deliver)).toContain(words);
  expect(faultOf(deliver)).not.toContain('hunter2');
});

test("a spider's destinations add to the project's and ScrapAI's, replace one by name, or drop them", async () => {
  const own = (deliver, more = { command: 'true' }) => ({ ...more, deliver });
  const { workspace, store } = workspaceIn(
    scratch({
      scrapai: '#!/bin/sh\n',
      'projects/p/spiders/adds.json': own({ ...app, name: 'more' }),
      'projects/p/spiders/replaces.json': own([{ name: 'app', to: 's3://other' }]),
      'projects/p/spiders/none.json': own([], {}),
    }),
  );
  await syncFiles(workspace, store, 'p');
  for (const name of ['S3_ACCESS_KEY', 'S3_SECRET_KEY', 'S3_ENDPOINT', 'S3_BUCKET']) vi.stubEnv(name, 'set');
  const spiders = withDestinations(workspace, store, 'p', { deliver: [app] }, ['adds', 'replaces', 'none', 'scrapais']);
  vi.unstubAllEnvs();
  expect(spiders.map(({ destinations }) => destinations.map(({ name, to }) => `${name} ${to.slice(0, 2)}`))).toEqual([
    ['app ht', 'more ht'],
    ['app s3'],
    [],
    ['scrapai s3', 'app ht'],
  ]);
});

test.each([
  ['postgresql://me:hunter2@db.example:5432/news', 'db.example'],
  ['https://db.example/hunter2', '***'],
])("a warning names a database's host, but not a webhook's: %s", (address, host) => {
  vi.stubEnv('PLACE', address);
  const written = { name: 'place', to: `$\{PLACE}` };
  expect(withoutSecretsOf(written, `${address}: ENOTFOUND db.example`)).toBe(`***: ENOTFOUND ${host}`);
});
