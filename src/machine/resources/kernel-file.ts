import { readFileSync } from 'node:fs';

/** A file of /proc or a cgroup, or null: these come and go, and not all are open to us. */
export function readKernelFile(path: string): string | null {
  try {
    return readFileSync(path, 'utf8');
  } catch {
    return null;
  }
}

/** The number after `key` at the start of a line. */
export function numberAfter(key: string, text: string | null): number | null {
  const digits = new RegExp(`^${key}\\s+(\\d+)`, 'm').exec(text ?? '')?.[1];
  return digits === undefined ? null : Number(digits);
}
