import { dirname, join } from 'node:path';
import { MB } from '../../model/units.js';
import { numberAfter, readKernelFile } from './kernel-file.js';

/** cgroup v1 spells "no limit" as a number close to 2^63. */
const NO_LIMIT_FROM = 2 ** 60;

export interface MemoryRoom {
  readonly totalMb: number;
  readonly availableMb: number;
}

export interface CpuQuota {
  readonly cores: number;
  /** CPU time that the limited group has used so far. */
  usedSeconds(): number;
}

export interface ContainerLimits {
  /** Read afresh at each call; one entry for each cgroup, ours or a parent, that has a limit. */
  memory(): MemoryRoom[];
  /** How many more threads may start under the tightest `pids.max`, which systemd's `TasksMax` sets. Read afresh. */
  threads(): { readonly free: number; readonly limit: number } | undefined;
  /** The tightest quota. */
  readonly cpu: CpuQuota | null;
}

/** The limits of cgroup v1 and v2. Node's own functions miss parent groups, and count the page cache as used. */
export function containerLimits(
  mount: string = process.env.PARALLEL_CRAWL_CGROUP_DIR || '/sys/fs/cgroup',
  membership: string | null = readKernelFile('/proc/self/cgroup'),
): ContainerLimits {
  const groupsOf = (controller: string): string[] => groupPaths(membership ?? '', controller);
  const unified = groupsOf('').map((group) => join(mount, group));
  const memoryGroups = [...unified, ...groupsOf('memory').map((group) => join(mount, 'memory', group))];
  const limited = memoryGroups.filter((folder) => memoryRoom(folder) !== null);
  const quotas = [...unified.map(unifiedQuota), ...groupsOf('cpu').map((group) => legacyQuota(mount, group))];
  const threadGroups = [...unified, ...groupsOf('pids').map((group) => join(mount, 'pids', group))].filter(
    (folder) => readNumber(folder, 'pids.max') > 0,
  );
  return {
    threads: () => threadGroups.map(threadRoom).sort((a, b) => a.free - b.free)[0],
    memory: () => limited.flatMap((folder) => memoryRoom(folder) ?? []),
    cpu: quotas.filter((quota) => quota !== null).sort((a, b) => a.cores - b.cores)[0] ?? null,
  };
}

/** Our group and each parent. Inside a container often only the root is mounted, and it is ours. */
function groupPaths(membership: string, controller: string): string[] {
  const own = membership
    .split('\n')
    .map((line) => /^\d+:([^:]*):(.*)$/.exec(line))
    .find((match) => match?.[1]?.split(',').includes(controller))?.[2];
  const paths = ['/'];
  for (let path = join('/', own ?? ''); path !== '/'; path = dirname(path)) paths.push(path);
  return paths;
}

function readNumber(folder: string, name: string): number {
  return Number.parseInt(readKernelFile(join(folder, name)) ?? '', 10);
}

function memoryRoom(folder: string): MemoryRoom | null {
  const limits = ['memory.max', 'memory.high', 'memory.limit_in_bytes'].map((name) => readNumber(folder, name));
  const limit = Math.min(...limits.filter((bytes) => bytes < NO_LIMIT_FROM));
  if (!Number.isFinite(limit)) return null;
  const used = readNumber(folder, 'memory.current') || readNumber(folder, 'memory.usage_in_bytes') || 0;
  const stat = readKernelFile(join(folder, 'memory.stat'));
  const cached = (list: string): number => numberAfter(`total_${list}`, stat) ?? numberAfter(list, stat) ?? 0;
  const reclaimable = Math.min(used, cached('inactive_file') + cached('active_file'));
  return { totalMb: limit / MB, availableMb: Math.max(0, limit - used + reclaimable) / MB };
}

function threadRoom(folder: string): { free: number; limit: number } {
  const limit = readNumber(folder, 'pids.max') || Number.POSITIVE_INFINITY;
  return { limit, free: limit - (readNumber(folder, 'pids.current') || 0) };
}

function unifiedQuota(folder: string): CpuQuota | null {
  const [quota, period] = (readKernelFile(join(folder, 'cpu.max')) ?? '').split(' ').map(Number);
  if (!quota || !period) return null;
  const usedSeconds = (): number => (numberAfter('usage_usec', readKernelFile(join(folder, 'cpu.stat'))) ?? 0) / 1e6;
  return { cores: quota / period, usedSeconds };
}

function legacyQuota(mount: string, group: string): CpuQuota | null {
  const folder = join(mount, 'cpu', group);
  const cores = readNumber(folder, 'cpu.cfs_quota_us') / readNumber(folder, 'cpu.cfs_period_us');
  if (!(cores > 0)) return null;
  return { cores, usedSeconds: () => (readNumber(join(mount, 'cpuacct', group), 'cpuacct.usage') || 0) / 1e9 };
}
