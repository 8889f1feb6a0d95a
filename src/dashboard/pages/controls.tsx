// The buttons that start and steer runs, wherever they appear.
import type { VNode } from 'preact';
import type { StartReply, StartRequest } from '../../model/routes/run-routes.js';
import { post } from '../connection/api.js';
import { liveStatus } from '../connection/live-events.js';
import { ActionButton, type Question } from '../parts/action-button.js';

export const saidOfStart =
  (verb: string, subject: string) =>
  ({ inQueue }: StartReply): string =>
    `${inQueue ? 'Queued' : verb} ${subject}`;

/** A second run would start the spiders that the first has yet to start, though that one is paused. */
function questionBeforeAll(project: string): Question | undefined {
  const runs = liveStatus.value?.live.filter((run) => run.project === project && !run.trial && !run.lists) ?? [];
  const run = runs.find(({ paused }) => paused) ?? runs[0];
  return (
    run && {
      title: `A run of ${project} is ${run.paused ? 'paused' : 'under way'}. Start another?`,
      consequence: `The new run will crawl every spider that run ${run.run} is not crawling at that moment${run.paused ? ', and the pause will not hold for it' : ''}.`,
      yes: 'Start another run',
    }
  );
}

export function StartButton({
  project,
  look,
  label,
  ...request
}: StartRequest & { project: string; look: string; label: string }): VNode {
  const done = saidOfStart('Started', `${request.limit ? 'a trial of ' : ''}${request.spiders?.join(', ') ?? project}`);
  return (
    <ActionButton
      look={look}
      request={() => post('POST /projects/:project/runs', { project }, request)}
      done={done}
      confirm={request.spiders || request.due ? undefined : questionBeforeAll(project)}
    >
      {label}
    </ActionButton>
  );
}

interface SteerProps {
  run: string;
  /** Absent for the whole run. */
  spider?: string;
  /** Only what is `running` or `paused` can be paused or unpaused. */
  state: string;
  look?: string;
}

export function SteerButtons({ run, spider, state, look = '' }: SteerProps): VNode {
  const subject = spider ?? 'the run';
  const steer = (action: 'pause' | 'unpause' | 'cancel') => (): Promise<unknown> =>
    post(`POST /runs/:run/${action}`, { run }, spider ? { spiders: [spider] } : {});
  const confirm = {
    title: `Cancel ${subject}?`,
    consequence: 'Crawls keep their checkpoints, so a resume goes on from here. Published data is unchanged.',
    yes: 'Cancel it',
  };
  const paused = state === 'paused';
  return (
    <>
      {(paused || state === 'running') && (
        <ActionButton
          look={look}
          request={steer(paused ? 'unpause' : 'pause')}
          done={`${paused ? 'Unpaused' : 'Paused'} ${subject}`}
        >
          {paused ? 'Unpause' : 'Pause'}
        </ActionButton>
      )}
      <ActionButton look={`${look} danger`} request={steer('cancel')} done={`Cancelled ${subject}`} confirm={confirm}>
        Cancel
      </ActionButton>
    </>
  );
}
