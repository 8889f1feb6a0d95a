// Lets `npm start` and `npm test` be the only command that a fresh clone needs.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';

if (!existsSync('node_modules/esbuild')) {
  console.error('Installing dependencies. SQLite may take two minutes to compile.');
  execFileSync('npm', ['ci', '--include=dev', '--global=false'], { stdio: ['ignore', 2, 2] });
}
