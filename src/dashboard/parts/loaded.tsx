import type { ComponentChildren, VNode } from 'preact';
import type { Source } from '../connection/api.js';
import { type Pace, readAgain, useApi } from '../connection/use-api.js';
import { Empty, Notice } from './notices.js';

interface Props<Data> {
  from: Source<Data>;
  pace?: Pace;
  children(data: Data): ComponentChildren;
}

/** Shows an answer, the wait for it, or why there is none. An answer stays while the server is away. */
export function Loaded<Data>({ from, pace, children }: Props<Data>): VNode {
  const { data, error } = useApi(from, pace);
  if (error?.refusal)
    return (
      <div class="card">
        <Empty title={error.code === 'no_crawl' ? 'No crawl to show' : 'Nothing to show'}>{error.message}</Empty>
      </div>
    );
  const retry = (
    <button type="button" onClick={readAgain}>
      Try again
    </button>
  );
  // The frame already says so when the server cannot be reached.
  const worthTelling = error && (data === undefined || error.status !== null);
  return (
    <>
      {worthTelling && (
        <Notice tone="bad" title="This could not be loaded" action={retry}>
          {error.message}
        </Notice>
      )}
      {data === undefined
        ? !error && (
            <div class="empty loading" role="status">
              Loading…
            </div>
          )
        : children(data)}
    </>
  );
}
