// The floor for any supervisor built on execa: COUNT empty children, two at a time, with nothing read or recorded.
import { execa } from 'execa';

let left = Number(process.argv[2]);
async function slot() {
  while (left-- > 0) await execa('/bin/sh', ['-c', 'true'], { detached: true, stdio: 'ignore' });
}
await Promise.all([slot(), slot()]);
