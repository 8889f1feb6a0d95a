import type { VNode } from 'preact';
import { useRef } from 'preact/hooks';
import type { RunDetail } from '../../../model/run-views.js';
import type { Address } from '../../address.js';
import { source } from '../../connection/api.js';
import { Card } from '../../parts/card.js';
import { Empty } from '../../parts/notices.js';
import { byInterest, hasLog } from './job-table.js';
import { LOG_FRAME_ID } from './log-link.js';
import { LogView } from './log-view.js';

interface Props {
  run: RunDetail;
  query: Address['query'];
}

function NoLog({ why }: { why: string }): VNode {
  return (
    <Card title="Log">
      <Empty title={why} />
    </Card>
  );
}

function HookLog({ run: { run, hooks }, query: { hook: name, spider, find = '' } }: Props): VNode {
  const call = hooks.findLast((each) => each.hook === name && each.spider === (spider ?? null));
  if (!call) return <NoLog why="This run has no such hook" />;
  const { hook, startedAt } = call;
  return (
    <LogView
      key={`${hook} ${spider} ${startedAt}`}
      title={`Log of ${hook}${spider ? ` for ${spider}` : ''}`}
      command={`crawlctl logs ${run}${spider ? ` ${spider}` : ''} --hooks`}
      search={find}
      sourceOf={(query) => source('GET /runs/:run/hooks/log', { run }, { ...query, hook, spider })}
    />
  );
}

/** Without a choice, the first job of interest; it stays, so that the log does not change under the reader. */
function JobLog({ run: { run, jobs }, query }: Props): VNode {
  const first = useRef<string | undefined>(undefined);
  first.current ??= byInterest(jobs.filter(hasLog))[0]?.spider;
  const job = jobs.find(({ spider }) => spider === (query.spider ?? first.current));
  if (!job) return <NoLog why={query.spider ? `This run has no job ${query.spider}` : 'No job has a log yet'} />;
  const { spider, startedAt } = job;
  const attempt = Number.parseInt(query.attempt ?? '', 10) || undefined;
  return (
    <LogView
      key={`${spider} ${attempt ?? startedAt}`}
      title={`Log of ${spider}${attempt ? `, attempt ${attempt}` : ''}`}
      command={`crawlctl logs ${run} ${spider}`}
      search={query.find ?? ''}
      sourceOf={(piece) => source('GET /runs/:run/jobs/:spider/log', { run, spider }, { ...piece, attempt })}
    />
  );
}

export function ChosenLog(props: Props): VNode {
  return (
    <div id={LOG_FRAME_ID} class="filled" tabIndex={-1}>
      {props.query.hook ? <HookLog {...props} /> : <JobLog {...props} />}
    </div>
  );
}
