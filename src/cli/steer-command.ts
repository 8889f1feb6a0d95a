import type { Command } from 'commander';
import { awaitAnswers, requestSteering } from '../app/operate/steer.js';
import type { Steered } from '../model/api.js';
import type { SteeringAction } from '../model/runs.js';
import { inWorkspace } from './command-context.js';

export function steeredName({ run, project, spider }: Steered): string {
  return spider === null ? `run ${run} of ${project}` : `${spider} in run ${run}`;
}

/** What pause, unpause and speed have in common: ask, wait until the run has heard, and say so. */
export function steerFromCommand(
  command: Command,
  target: string,
  spiders: readonly string[],
  action: SteeringAction,
  wording: (name: string) => string,
): Promise<void> {
  return inWorkspace(command, 'amend', async ({ workspace, store, print }) => {
    const steered = await requestSteering(workspace, store, target, spiders, action);
    await awaitAnswers(workspace, store, steered);
    print({ ...action, steered }, () => (steered.length > 0 ? steered.map(steeredName) : spiders).map(wording));
  });
}
