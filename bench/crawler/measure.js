// Linux only: memory comes from /proc.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';

/** A process may end at any moment. */
export function procFile(pid, name) {
  try {
    return readFileSync(`/proc/${pid}/${name}`, 'utf8');
  } catch {
    return '';
  }
}

export function descendants(pid) {
  const parents = readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .map((name) => [name, /\) \S (\d+)/.exec(procFile(name, 'stat'))?.[1]]);
  const tree = new Set([String(pid)]);
  for (const member of tree) for (const [child, parent] of parents) if (parent === member) tree.add(child);
  return [...tree].slice(1);
}

export const megabytes = (text, key) => Number(new RegExp(`^${key}:\\s+(\\d+)`, 'm').exec(text)?.[1] ?? 0) / 1024;

/** Runs a command to its end. `peakMb` is its peak RSS or, with `tree`, the peak of its whole tree's PSS. */
export async function measure(command, { cwd, input = '', tree = false }) {
  // The shell's `times` reports the CPU time of the children that it waited for.
  const child = spawn('sh', ['-c', '"$@" >/dev/null; status=$?; times; exit $status', 'sh', ...command], {
    cwd,
    env: { PATH: process.env.PATH, HOME: process.env.HOME },
    stdio: ['pipe', 'pipe', 'inherit', 'ignore'],
  });
  child.stdin.write(input);
  let printed = '';
  child.stdout.on('data', (data) => {
    printed += data;
  });

  let peakMb = 0;
  let main;
  const sample = () => {
    main ??= descendants(child.pid)[0];
    const now = tree
      ? descendants(child.pid).reduce((sum, pid) => sum + megabytes(procFile(pid, 'smaps_rollup'), 'Pss'), 0)
      : megabytes(procFile(main, 'status'), 'VmHWM');
    peakMb = Math.max(peakMb, now);
  };
  const sampler = setInterval(sample, tree ? 200 : 20);
  const [exitCode] = await once(child, 'close');
  clearInterval(sampler);
  if (exitCode !== 0) throw new Error(`${command.join(' ')} exited with ${exitCode}`);

  const [user, system] = [...printed.matchAll(/(\d+)m([\d.]+)s/g)].slice(2).map(([, m, s]) => m * 60 + Number(s));
  return { cpuSeconds: user + system, peakMb };
}
