import type { VNode } from 'preact';
import type { StartReply } from '../../../model/routes/run-routes.js';
import type { SpiderName } from '../../../text/names.js';
import { post } from '../../connection/api.js';
import { ActionButton } from '../../parts/action-button.js';
import { saidOfStart } from '../controls.js';

const TRIAL_ITEMS = 5;

/** The spider's page shows how the trial goes, so `onStarted` may lead there. */
export function TrialButton({ name: { project, spider }, onStarted }: { name: SpiderName; onStarted?(): void }): VNode {
  async function start(): Promise<StartReply> {
    const reply = await post('POST /projects/:project/runs', { project }, { spiders: [spider], limit: TRIAL_ITEMS });
    onStarted?.();
    return reply;
  }
  return (
    <ActionButton look="primary" request={start} done={saidOfStart('Started', `a trial of ${spider}`)}>
      Run a trial
    </ActionButton>
  );
}
