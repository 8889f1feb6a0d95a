import type { VNode } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { LogQuery, LogReply } from '../../../model/routes/run-routes.js';
import { matcher } from '../../../text/word-search.js';
import { setQuery } from '../../address.js';
import type { Source } from '../../connection/api.js';
import { pause, tabVisible } from '../../connection/live-events.js';
import { asRequestError } from '../../connection/request.js';
import { Card } from '../../parts/card.js';
import { SearchBox } from '../../parts/filters.js';
import { KEPT_LINES, type LogTail, NO_TAIL, noteOf, withPiece } from './log-tail.js';

const POLL_MS = 1000;
const NEAR_END_PX = 24;

interface Props {
  title: string;
  /** The command that prints all of it. */
  command: string;
  search: string;
  sourceOf(query: LogQuery): Source<LogReply>;
}

type Reading = { readonly tail: LogTail; readonly fault?: string };

async function follow(sourceOf: Props['sourceOf'], stop: AbortSignal, show: (reading: Reading) => void): Promise<void> {
  for (let tail = NO_TAIL; !stop.aborted; await pause(POLL_MS)) {
    if (!tabVisible.value) continue;
    try {
      const from = tail.offset === undefined ? { lines: KEPT_LINES } : { offset: tail.offset };
      tail = withPiece(tail, await sourceOf({ ...from, latest: true }).read(stop));
      show({ tail });
      if (tail.ended) return;
    } catch (error) {
      if (!stop.aborted) show({ tail, fault: asRequestError(error).message });
    }
  }
}

function whyEmpty({ offset, removed, lines }: LogTail): string {
  if (removed) return 'This log has been removed. The results are kept.';
  if (offset === undefined) return '';
  return lines.length > 0 ? 'No line matches.' : 'Nothing has been logged.';
}

/** Follows the end of a log, and stands still while the reader has scrolled up. A new `key` reads it anew. */
export function LogView({ title, command, search, sourceOf }: Props): VNode {
  const [{ tail: newest, fault }, setReading] = useState<Reading>({ tail: NO_TAIL });
  const [frozen, setFrozen] = useState<LogTail | null>(null);
  const view = useRef<HTMLPreElement>(null);
  useEffect(() => {
    const stopping = new AbortController();
    void follow(sourceOf, stopping.signal, setReading);
    return () => stopping.abort();
  }, []);
  const tail = frozen ?? newest;
  const matches = matcher(search);
  const text = tail.lines.filter((line) => matches(line)).join('\n');
  useLayoutEffect(() => {
    if (!frozen) view.current?.scrollTo(0, view.current.scrollHeight);
  }, [text]);
  const isBehind = tail.offset !== newest.offset;
  return (
    <Card
      title={title}
      note={fault ?? (isBehind ? 'There are newer lines; scroll to the end to follow them' : noteOf(newest, command))}
      tools={<SearchBox label="Search the log" value={search} onChange={(find) => setQuery({ find })} />}
      padded
    >
      <pre
        class="text-block log"
        ref={view}
        onScroll={({ currentTarget: box }) =>
          setFrozen(box.scrollHeight - box.scrollTop - box.clientHeight < NEAR_END_PX ? null : tail)
        }
      >
        {text || <span class="muted">{whyEmpty(tail)}</span>}
      </pre>
    </Card>
  );
}
