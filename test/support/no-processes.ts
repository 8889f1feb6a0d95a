// Runs before each file of unit tests. They get no fresh build, so they may not start a process, which could run one.
import childProcess from 'node:child_process';
import { syncBuiltinESMExports } from 'node:module';
import { afterAll, afterEach } from 'vitest';

const refusals: Error[] = [];

function refuse(program: string | { file: string }): never {
  const name = typeof program === 'string' ? program : program.file;
  const refusal = new Error(`A unit test may not start a process (${name}); move it to a file without ".unit"`);
  refusals.push(refusal);
  throw refusal;
}

/** The code under test may have caught the refusal. */
function failIfRefused(): void {
  const [first] = refusals.splice(0);
  if (first) throw first;
}

Object.assign(childProcess.ChildProcess.prototype, { spawn: refuse });
Object.assign(childProcess, { spawnSync: refuse, execSync: refuse, execFileSync: refuse });
syncBuiltinESMExports();
afterEach(failIfRefused);
afterAll(failIfRefused);
