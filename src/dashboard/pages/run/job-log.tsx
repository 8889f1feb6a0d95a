import type { VNode } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { source } from '../../connection/api.js';
import { pause, tabVisible } from '../../connection/live-events.js';
import { asRequestError } from '../../connection/request.js';
import { Card } from '../../parts/card.js';
import { matcher, SearchBox } from '../../parts/filters.js';

const KEPT_LINES = 2000;
const POLL_MS = 1000;
const NEAR_END_PX = 24;
// biome-ignore lint/suspicious/noControlCharactersInRegex: a command may colour its output
const COLOUR_CODES = /\u001b\[[\d;]*m/g;

interface Log {
  readonly lines: readonly string[];
  readonly note: string;
}

interface Props {
  run: string;
  spider: string;
}

async function tail(job: Props, stop: AbortSignal, show: (log: Log) => void): Promise<void> {
  let lines: readonly string[] = [];
  for (let offset: number | undefined; !stop.aborted; await pause(POLL_MS)) {
    if (!tabVisible.value) continue;
    try {
      const piece = await source(
        'GET /runs/:run/jobs/:spider/log',
        job,
        offset === undefined ? { lines: KEPT_LINES } : { offset },
      ).read(stop);
      offset = piece.offset;
      lines = [...lines, ...piece.lines.map((line) => line.replace(COLOUR_CODES, ''))].slice(-KEPT_LINES);
      const older = lines.length === KEPT_LINES ? `; older lines are in crawlctl logs ${job.run} ${job.spider}` : '';
      show({ lines, note: `${piece.ended ? 'The job has ended' : 'Following'}${older}` });
      if (piece.ended) return;
    } catch (error) {
      if (!stop.aborted) show({ lines, note: asRequestError(error).message });
    }
  }
}

/** Follows the end of the log, unless the reader has scrolled up. A new `key` reads it anew. */
export function JobLog({ run, spider }: Props): VNode {
  const [{ lines, note }, setLog] = useState<Log>({ lines: [], note: 'Loading…' });
  const [typed, setTyped] = useState('');
  const view = useRef<HTMLPreElement>(null);
  const atEnd = useRef(true);
  useEffect(() => {
    const stopping = new AbortController();
    void tail({ run, spider }, stopping.signal, setLog);
    return () => stopping.abort();
  }, [run, spider]);
  const matches = matcher(typed);
  const text = lines.filter((line) => matches(line)).join('\n');
  useLayoutEffect(() => {
    if (atEnd.current) view.current?.scrollTo(0, view.current.scrollHeight);
  }, [text]);
  return (
    <Card
      title={`Log of ${spider}`}
      note={note}
      tools={<SearchBox label="Search the log" value={typed} onChange={setTyped} />}
      padded
    >
      <pre
        class="text-block log"
        ref={view}
        onScroll={({ currentTarget: box }) => {
          atEnd.current = box.scrollHeight - box.scrollTop - box.clientHeight < NEAR_END_PX;
        }}
      >
        {text || <span class="muted">{typed ? 'No line matches.' : 'Nothing has been logged.'}</span>}
      </pre>
    </Card>
  );
}
