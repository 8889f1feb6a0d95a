import type { VNode } from 'preact';
import type { StartReply } from '../../../model/routes/run-routes.js';
import type { ResumePreview, RunView } from '../../../model/run-views.js';
import { runState } from '../../../model/runs.js';
import { counted } from '../../../text/wording.js';
import { post, source } from '../../connection/api.js';
import { type Action, OfferButton, type Question } from '../../parts/action-button.js';
import { SpiderList } from '../../parts/spider-list.js';
import { announce } from '../../parts/toasts.js';
import { SteerButtons, saidOfStart } from '../controls.js';

const PREVIEW_WITHIN_MS = 120_000;

function subjectOf({ spiders, hooks }: ResumePreview): string {
  const parts = [spiders.length > 0 && counted(spiders.length, 'spider'), hooks > 0 && counted(hooks, 'hook')];
  return parts.filter(Boolean).join(' and ') || 'the run';
}

function questionOf(preview: ResumePreview, verb: string): Question {
  const { spiders, settled, leftOut } = preview;
  return {
    title: `${verb} ${subjectOf(preview)}?`,
    consequence: `${spiders.length > 0 ? 'Only these run' : 'No spider runs'}. The run keeps its id and its earlier attempts.`,
    body: (
      <>
        <SpiderList title="Will run" spiders={spiders} noteOf={({ detail }) => detail} />
        <SpiderList title="Will not run" spiders={[...settled, ...leftOut]} noteOf={({ detail }) => detail} />
      </>
    ),
    yes: verb,
  };
}

/** Asks the server what would run, shows that, and then names those spiders, so that no other can join them. */
function ResumeButton({ run, retry, look }: { run: RunView; retry: boolean; look: string }): VNode {
  const verb = retry ? 'Retry' : 'Resume';
  async function offer(): Promise<Action<StartReply> | null> {
    const preview = await source('GET /runs/:run/resume', run, { retry }).read(AbortSignal.timeout(PREVIEW_WITHIN_MS));
    const spiders = [...preview.spiders, ...preview.settled].map(({ spider }) => spider);
    if (spiders.length + preview.hooks > 0)
      return {
        confirm: questionOf(preview, verb),
        request: () => post('POST /runs/:run/resume', run, { failed: retry, spiders }),
        done: saidOfStart(retry ? 'Retrying' : 'Resumed', subjectOf(preview)),
      };
    const causes = preview.leftOut.slice(0, 3).map(({ spider, detail }) => `${spider}: ${detail}`);
    announce({ tone: 'bad', title: `Nothing to ${verb.toLowerCase()}`, detail: causes.join('. ') });
    return null;
  }
  return (
    <OfferButton look={look} offer={offer}>
      {retry ? 'Retry failed' : 'Resume'}
    </OfferButton>
  );
}

export function RunButtons({ run, look = '' }: { run: RunView; look?: string }): VNode | null {
  if (run.status === 'running') return <SteerButtons run={run.run} state={runState(run)} look={look} />;
  if (run.trial || run.lists) return null;
  const { ok, failed, skipped } = run.tally;
  // One that ended in its `beforeRun` has no jobs yet.
  const hasSpidersLeft = run.total === 0 ? run.status !== 'finished' : ok + failed + skipped < run.total;
  return (
    <>
      {(hasSpidersLeft || run.owedHooks > 0) && <ResumeButton run={run} retry={false} look={look} />}
      {failed + run.failedHooks > 0 && <ResumeButton run={run} retry look={look} />}
    </>
  );
}
