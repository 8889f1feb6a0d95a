import { availableParallelism, cpus } from 'node:os';
import { mem } from 'systeminformation/mem';
import { MB } from '../../model/units.js';
import { type ContainerLimits, containerLimits, type MemoryRoom } from './container-limits.js';
import { readKernelFile } from './kernel-file.js';

interface CpuSample {
  readonly atSeconds: number;
  readonly idleSeconds: number;
  readonly quotaSeconds: number;
}

/** How big this machine is and how much of it is free, inside the container's limits. */
export class MachineGauge {
  readonly cores: number;
  readonly #limits: ContainerLimits;
  #lastCpu: CpuSample | undefined;

  constructor(limits: ContainerLimits = containerLimits()) {
    this.#limits = limits;
    this.cores = Math.max(
      1,
      Math.floor(Math.min(availableParallelism(), limits.cpu?.cores ?? Number.POSITIVE_INFINITY)),
    );
  }

  async memory(): Promise<MemoryRoom> {
    const host = await mem();
    const rooms = [{ totalMb: host.total / MB, availableMb: host.available / MB }, ...this.#limits.memory()];
    return {
      totalMb: Math.floor(Math.min(...rooms.map((room) => room.totalMb))),
      availableMb: Math.floor(Math.min(...rooms.map((room) => room.availableMb))),
    };
  }

  /** Cores' worth of time that went unused since the last call. The first call has nothing to go by, and says 0. */
  idleCores(): number {
    const { cpu: quota } = this.#limits;
    const last = this.#lastCpu;
    const now = {
      atSeconds: performance.now() / 1000,
      idleSeconds: idleSecondsOfOurCores(),
      quotaSeconds: quota?.usedSeconds() ?? 0,
    };
    this.#lastCpu = now;
    if (!last) return 0;
    const elapsed = now.atSeconds - last.atSeconds;
    const onHost = (now.idleSeconds - last.idleSeconds) / elapsed;
    const inQuota = quota ? quota.cores - (now.quotaSeconds - last.quotaSeconds) / elapsed : onHost;
    return Math.max(0, Math.min(onHost, inQuota, this.cores));
  }
}

/** Under taskset or a cpuset, the other cores' idle time is of no use to us. */
function idleSecondsOfOurCores(): number {
  const mask = /^Cpus_allowed:\s+([\da-f,]+)/m.exec(readKernelFile('/proc/self/status') ?? '')?.[1];
  const allowed = mask ? BigInt(`0x${mask.replaceAll(',', '')}`) : -1n;
  return cpus().reduce((sum, cpu, index) => sum + ((allowed >> BigInt(index)) & 1n ? cpu.times.idle / 1000 : 0), 0);
}
