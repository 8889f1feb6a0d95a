import { join } from 'node:path';
import { execa } from 'execa';
import type { TestProject } from 'vitest/node';

async function build(): Promise<void> {
  await execa(process.execPath, ['scripts/build.js'], { cwd: join(import.meta.dirname, '../..'), stdio: 'inherit' });
}

/** Vitest's global setup. A build takes only seconds, so every run and rerun makes one, and none can be stale. */
export async function setup(project: TestProject): Promise<void> {
  // Vitest calls this once for each project, and one build serves them all.
  const shared = project.vitest as { buildsFirst?: boolean };
  if (shared.buildsFirst) return;
  shared.buildsFirst = true;
  project.onTestsRerun(build);
  await build();
}
