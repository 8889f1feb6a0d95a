import { errorMessage } from '../../../errors/user-error.js';
import type { SpiderName } from '../../../text/names.js';

/** Makes one request for each project among these spiders. A project that refuses keeps no other from its turn. */
export async function byProject<Spider extends SpiderName>(
  spiders: readonly Spider[],
  request: (project: string, names: string[], own: Spider[]) => Promise<unknown>,
): Promise<void> {
  const projects = [...new Set(spiders.map(({ project }) => project))];
  const faults: string[] = [];
  for (const project of projects) {
    const own = spiders.filter((each) => each.project === project);
    await request(
      project,
      own.map(({ spider }) => spider),
      own,
    ).catch((error) => {
      if (projects.length === 1) throw error;
      faults.push(`${project}: ${errorMessage(error)}`);
    });
  }
  if (faults.length > 0)
    throw new Error(`${faults.join('; ')}${faults.length < projects.length ? '. The other projects were done.' : ''}`);
}
