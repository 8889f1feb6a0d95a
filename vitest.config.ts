import { defineConfig } from 'vitest/config';

/** These replace modules, the clock or the time zone, or share a helper's hooks, so each needs a process of its own. */
const isolated = [
  'test/app/held-crawls.test.ts',
  'test/app/batches/url-storer.test.ts',
  'test/app/run/filling.test.ts',
  'test/extract/processors.test.ts',
  'test/dashboard/{crawl,fleet}.test.ts',
  'test/publish/publish.test.ts',
];

// No test needs the machine's own authorities, and reading them would triple the start of every Node child.
delete process.env.NODE_EXTRA_CA_CERTS;

export default defineConfig({
  test: {
    projects: [
      { extends: true, test: { name: 'isolated', include: isolated } },
      // Loading the source anew for every file would take a tenth of the suite's time.
      { extends: true, test: { name: 'shared', include: ['test/**/*.test.ts'], exclude: isolated, isolate: false } },
    ],
    // Tests start real processes and wait on them, so three workers fill two cores.
    maxWorkers: 3,
    testTimeout: 60_000,
    hookTimeout: 60_000,
    expect: { requireAssertions: true, poll: { timeout: 30_000, interval: 25 } },
  },
});
