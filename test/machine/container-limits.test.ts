import { expect, test } from 'vitest';
import { containerLimits } from '../../src/machine/resources/container-limits.js';
import { MachineGauge } from '../../src/machine/resources/machine-gauge.js';
import { scratch } from '../support/scratch.js';

const bytes = (megabytes) => `${megabytes * 2 ** 20}\n`;

const V2 = {
  'pod/memory.max': bytes(1024),
  'pod/memory.current': bytes(600),
  'pod/memory.stat': `anon 1\ninactive_file ${bytes(200)}`,
  'pod/cpu.max': '150000 100000\n',
  'pod/box/memory.max': 'max\n',
  'pod/box/cpu.max': '400000 100000\n',
  'other/memory.max': bytes(10),
};
const V1 = {
  'memory/pod/memory.limit_in_bytes': bytes(1024),
  'memory/pod/memory.usage_in_bytes': bytes(600),
  'memory/pod/memory.stat': `inactive_file 0\ntotal_inactive_file ${bytes(200)}`,
  'memory/pod/box/memory.limit_in_bytes': '9223372036854771712\n',
  'cpu/pod/cpu.cfs_quota_us': '150000\n',
  'cpu/pod/cpu.cfs_period_us': '100000\n',
  'cpu/pod/box/cpu.cfs_quota_us': '-1\n',
  'cpu/pod/box/cpu.cfs_period_us': '100000\n',
};

test.each([
  ['v2', V2, '0::/pod/box\n'],
  ['v1', V1, '5:memory:/pod/box\n3:cpu,cpuacct:/pod/box\n'],
])("in cgroup %s a parent's limits bind, and the page cache counts as free", async (_, files, membership) => {
  const gauge = new MachineGauge(containerLimits(scratch(files), membership));
  expect([gauge.cores, await gauge.memory()]).toEqual([1, { totalMb: 1024, availableMb: 624 }]);
});

test('a container that sees only its own group finds its limit at the root', () => {
  const limits = containerLimits(scratch({ 'memory/memory.limit_in_bytes': bytes(512) }), '5:memory:/docker/abc\n');
  expect([limits.memory(), limits.cpu]).toEqual([[{ totalMb: 512, availableMb: 512 }], null]);
});
