import { UserError } from '../../errors/user-error.js';
import type { Workspace } from '../../model/workspace.js';
import type { Store } from '../../store/store.js';
import { projectsToShow } from '../definitions/known-projects.js';
import { loadProject } from '../definitions/load-project.js';
import { projectReport } from '../report/project-report.js';
import { type ChannelResult, sendToChannels } from './channels.js';
import { sampleNotification } from './notification.js';

export interface SampleResult {
  readonly project: string;
  readonly ok: boolean;
  readonly channels: readonly ChannelResult[];
}

/** Sends the project's present report, marked as a test, through each of its channels. */
export async function sendSample(workspace: Workspace, store: Store, typed: string): Promise<SampleResult> {
  const [project = typed] = await projectsToShow(workspace, store, typed);
  const { config, spiders } = await loadProject(workspace, store, project, {});
  const channels = await sendToChannels(workspace, config.notify ?? {}, {
    notification: sampleNotification(projectReport(workspace, store, project, spiders)),
    // A success would hide a night that was missed.
    ping: { signal: 'log', text: `A test of the notifications of ${project}.` },
  });
  if (channels.length === 0) {
    const remedy = `add "notify" with a webhook, command or heartbeat to projects/${project}/project.json`;
    throw new UserError(`project ${project} has nowhere to send to; ${remedy}`);
  }
  return { project, ok: channels.every(({ ok }) => ok), channels };
}
