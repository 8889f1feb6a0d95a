import { test } from 'vitest';
import which from 'which';

export const has = (program: string) => which.sync(program, { nothrow: true }) !== null;

/** `test`, for tests that need an outside program. Without it they are skipped with a notice, but fail in CI. */
export function testWith(program: string, available = has(program)) {
  if (!available && process.env.CI) throw new Error(`${program} is missing, and CI skips no test`);
  if (!available) console.warn(`${program} is not installed, so the tests that need it are skipped`);
  return test.runIf(available);
}
