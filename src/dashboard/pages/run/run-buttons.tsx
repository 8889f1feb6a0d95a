import type { VNode } from 'preact';
import type { StartReply } from '../../../model/routes/run-routes.js';
import type { RunView } from '../../../model/run-views.js';
import { runState } from '../../../model/runs.js';
import { post } from '../../connection/api.js';
import { ActionButton } from '../../parts/action-button.js';
import { SteerButtons, saidOfStart } from '../controls.js';

export function RunButtons({ run, look = '' }: { run: RunView; look?: string }): VNode | null {
  if (run.status === 'running') return <SteerButtons run={run.run} state={runState(run)} look={look} />;
  if (run.trial || run.lists) return null;
  const { ok, failed, skipped } = run.tally;
  const resume = (body: { failed?: boolean }) => (): Promise<StartReply> => post('POST /runs/:run/resume', run, body);
  return (
    <>
      {ok + failed + skipped < run.total && (
        <ActionButton look={look} request={resume({})} done={saidOfStart('Resumed', 'the run')}>
          Resume
        </ActionButton>
      )}
      {failed > 0 && (
        <ActionButton
          look={look}
          request={resume({ failed: true })}
          done={saidOfStart('Resumed', 'the run, with its failed spiders')}
        >
          Retry failed
        </ActionButton>
      )}
    </>
  );
}
