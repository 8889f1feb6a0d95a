import type { VNode } from 'preact';
import { afterBusyMs, busyMs } from '../../../model/idle-times.js';
import type { RunDetail } from '../../../model/run-views.js';
import { formatDuration } from '../../../text/duration.js';
import type { Address } from '../../address.js';
import { StateBadge, toneOf } from '../../parts/badge.js';
import { Card } from '../../parts/card.js';
import { Empty } from '../../parts/notices.js';
import { clockTime } from '../../parts/time.js';
import { idleTimesOf, lanesOf, spansOf } from './lanes.js';
import { logLink, showLog } from './log-link.js';

/** Of the whole width. A narrower bar has no room for a name. */
const NAMED_FROM_PERCENT = 3;

export function Timeline({ run, query }: { run: RunDetail; query: Address['query'] }): VNode {
  const spans = spansOf(run);
  if (spans.length === 0)
    return (
      <Card title="Timeline">
        <Empty title="No job has started" />
      </Card>
    );
  const from = spans.reduce((first, { start }) => Math.min(first, start), Number.POSITIVE_INFINITY);
  const to = spans.reduce((last, { end }) => Math.max(last, end), from);
  const idle = idleTimesOf(run);
  const length = Math.max(100, busyMs(from, to, idle));
  const share = (start: number, end: number): number => (100 * busyMs(start, end, idle)) / length;
  const resumes = idle.flatMap(({ since, until }) => (until !== null && since >= from && until <= to ? until : []));
  const note = `Each bar is one attempt, and opens its log${resumes.length > 0 ? '. A dashed line is a resume, and the idle time before it is left out' : ''}`;
  const legend = (
    <span class="row">
      {[...new Set(spans.map(({ state }) => state))].map((state) => (
        <StateBadge key={state} state={state} />
      ))}
    </span>
  );
  return (
    <Card title="Timeline" note={note} tools={legend} padded>
      <div class="timeline">
        {lanesOf(spans).map((lane, index) => (
          <div class="lane" key={index}>
            Slot {index + 1}
            <div class="track">
              {lane.map(({ spider, state, attempt, start, end }) => (
                // The table of jobs leads to the same logs, without thousands of tab stops.
                <a
                  key={`${spider} ${start}`}
                  href={logLink(run.run, query, { spider, attempt })}
                  onClick={showLog}
                  tabIndex={-1}
                  data-tone={toneOf(state)}
                  title={`${spider}: ${state}, ${formatDuration(Math.max(0, end - start) / 1000)} from ${clockTime(start)}`}
                  style={{ left: `${share(from, start)}%`, width: `${share(start, end)}%` }}
                >
                  {share(start, end) >= NAMED_FROM_PERCENT && spider}
                </a>
              ))}
              {resumes.map((at) => (
                <span key={at} class="resume-mark" style={{ left: `${share(from, at)}%` }} />
              ))}
            </div>
          </div>
        ))}
      </div>
      <div class="lane">
        <span />
        <div class="ticks">
          {[0, 1, 2, 3].map((third) => (
            <span key={third}>{clockTime(afterBusyMs(from, (length * third) / 3, idle))}</span>
          ))}
        </div>
      </div>
    </Card>
  );
}
