import { readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { defineConfig, type Plugin, type TestProjectInlineConfiguration } from 'vitest/config';

const root = import.meta.dirname;
const UNIT_TESTS = 'test/**/*.unit.test.ts';

/** A file that replaces modules or the clock, or shares the browser helper's hooks, needs a process of its own. */
const NEEDS_ISOLATION = /\bvi\.(mock|doMock|spyOn|useFakeTimers)\(|'\.\/browser\.js'/;
const isolated = readdirSync(join(root, 'test'), { recursive: true, encoding: 'utf8' })
  .map((file) => `test/${file}`)
  .filter((file) => file.endsWith('.test.ts') && NEEDS_ISOLATION.test(readFileSync(join(root, file), 'utf8')));
const isUnitTest = (file: string): boolean => file.endsWith('.unit.test.ts');

const refuseBuiltFiles: Plugin = {
  name: 'refuse-built-files',
  transform(code, id) {
    const file = relative(root, id);
    if (file.startsWith('dist/') || (file.startsWith('test/') && /['"`/]dist['"`/]/.test(code))) {
      throw new Error(`${file} uses dist/, which is not built for unit tests; move the test to a file without ".unit"`);
    }
  },
};

/** Two projects, since loading the source anew for every file would take a tenth of the suite's time. */
function sharedAndIsolated(
  name: string,
  own: string[],
  { plugins, test }: TestProjectInlineConfiguration,
): TestProjectInlineConfiguration[] {
  return [
    { extends: true, plugins, test: { ...test, name: `${name}-isolated`, include: own } },
    { extends: true, plugins, test: { ...test, name, exclude: [...(test?.exclude ?? []), ...own], isolate: false } },
  ];
}

// No test needs the machine's own authorities, and reading them would triple the start of every Node child.
delete process.env.NODE_EXTRA_CA_CERTS;

export default defineConfig({
  test: {
    projects: [
      ...sharedAndIsolated('unit', isolated.filter(isUnitTest), {
        plugins: [refuseBuiltFiles],
        test: {
          include: [UNIT_TESTS],
          setupFiles: 'test/support/no-processes.ts',
          // The cache goes by each file's content, so it is never stale.
          experimental: { fsModuleCache: true },
        },
      }),
      ...sharedAndIsolated(
        'built',
        isolated.filter((file) => !isUnitTest(file)),
        { test: { include: ['test/**/*.test.ts'], exclude: [UNIT_TESTS], globalSetup: 'test/support/build-first.ts' } },
      ),
    ],
    // Node loads a built file itself, so that watch mode keeps no copy of an earlier build.
    server: { deps: { external: [join(root, 'dist/')] } },
    // Tests start real processes and wait on them, so three workers fill two cores.
    maxWorkers: 3,
    testTimeout: 60_000,
    hookTimeout: 60_000,
    expect: { requireAssertions: true, poll: { timeout: 30_000, interval: 25 } },
  },
});
