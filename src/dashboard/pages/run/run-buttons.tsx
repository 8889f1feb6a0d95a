import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { ResumePreview, RunView } from '../../../model/run-views.js';
import { runState } from '../../../model/runs.js';
import { counted, grouped, shortened } from '../../../text/wording.js';
import { post, source } from '../../connection/api.js';
import { asRequestError } from '../../connection/request.js';
import { Confirm, perform, type Question } from '../../parts/action-button.js';
import { announce } from '../../parts/toasts.js';
import { SteerButtons, saidOfStart } from '../controls.js';

const PREVIEW_WITHIN_MS = 120_000;
const MOST_LISTED = 500;

function SpiderList({ title, entries }: { title: string; entries: ResumePreview['spiders'] }): VNode | null {
  if (entries.length === 0) return null;
  return (
    <div>
      <h3>{title}</h3>
      <ul class="resume-list" aria-label={title}>
        {entries.slice(0, MOST_LISTED).map(({ spider, detail }) => (
          <li key={spider}>
            <strong>{spider}</strong> <span class="muted">{shortened(detail, 160)}</span>
          </li>
        ))}
        {entries.length > MOST_LISTED && <li>and {grouped(entries.length - MOST_LISTED)} more</li>}
      </ul>
    </div>
  );
}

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
        <SpiderList title="Will run" entries={spiders} />
        <SpiderList title="Will not run" entries={[...settled, ...leftOut]} />
      </>
    ),
    yes: verb,
  };
}

/** Asks the server what would run, shows that, and then names those spiders, so that no other can join them. */
function ResumeButton({ run, retry, look }: { run: RunView; retry: boolean; look: string }): VNode {
  const [phase, setPhase] = useState<'idle' | 'busy' | ResumePreview>('idle');
  const verb = retry ? 'Retry' : 'Resume';

  async function ask(): Promise<void> {
    setPhase('busy');
    try {
      const preview = await source('GET /runs/:run/resume', run, { retry }).read(
        AbortSignal.timeout(PREVIEW_WITHIN_MS),
      );
      const { spiders, settled, leftOut, hooks } = preview;
      if (spiders.length + settled.length + hooks > 0) return setPhase(preview);
      const causes = leftOut.slice(0, 3).map(({ spider, detail }) => `${spider}: ${detail}`);
      announce({ tone: 'bad', title: `Nothing to ${verb.toLowerCase()}`, detail: causes.join('. ') });
    } catch (error) {
      const { message, status } = asRequestError(error);
      announce({ tone: 'bad', title: 'That did not work', detail: message, isOutage: status === null });
    }
    setPhase('idle');
  }

  async function carryOut(preview: ResumePreview): Promise<void> {
    setPhase('busy');
    const spiders = [...preview.spiders, ...preview.settled].map(({ spider }) => spider);
    const done = saidOfStart(retry ? 'Retrying' : 'Resumed', subjectOf(preview));
    await perform(() => post('POST /runs/:run/resume', run, { failed: retry, spiders }), done);
    setPhase('idle');
  }

  return (
    <>
      <button type="button" class={look} aria-disabled={phase === 'busy'} onClick={() => phase === 'idle' && ask()}>
        {retry ? 'Retry failed' : 'Resume'}
      </button>
      {typeof phase === 'object' && (
        <Confirm question={questionOf(phase, verb)} onAnswer={(yes) => (yes ? carryOut(phase) : setPhase('idle'))} />
      )}
    </>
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
