// The buttons that start and steer runs, wherever they appear.
import type { VNode } from 'preact';
import type { StartReply, StartRequest } from '../../model/routes/run-routes.js';
import { post } from '../connection/api.js';
import { ActionButton } from '../parts/action-button.js';

export const saidOfStart =
  (verb: string, subject: string) =>
  ({ inQueue }: StartReply): string =>
    `${inQueue ? 'Queued' : verb} ${subject}`;

export function StartButton({
  project,
  look,
  label,
  ...request
}: StartRequest & { project: string; look: string; label: string }): VNode {
  const done = saidOfStart('Started', `${request.limit ? 'a trial of ' : ''}${request.spiders?.join(', ') ?? project}`);
  return (
    <ActionButton look={look} request={() => post('POST /projects/:project/runs', { project }, request)} done={done}>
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
