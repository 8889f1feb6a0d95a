import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';

/** Writes files below a folder. Objects become JSON, and a text that starts with #! is executable. */
export function writeFiles(folder: string, files: Record<string, string | Buffer | object>) {
  for (const [name, content] of Object.entries(files)) {
    const path = join(folder, name);
    const data = typeof content === 'string' || Buffer.isBuffer(content) ? content : JSON.stringify(content, null, 2);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, data, { mode: typeof data === 'string' && data.startsWith('#!') ? 0o755 : 0o644 });
  }
}

/** A folder with these files that goes when the test ends. */
export function scratch(files: Record<string, string | Buffer | object> = {}) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'parallel-crawl-test-')));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  writeFiles(folder, files);
  return folder;
}
