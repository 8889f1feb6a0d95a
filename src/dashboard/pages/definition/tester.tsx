import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { errorMessage } from '../../../errors/user-error.js';
import type { UrlTest } from '../../../model/url-test.js';
import type { SpiderName } from '../../../text/names.js';
import { setQuery } from '../../address.js';
import { post } from '../../connection/api.js';
import { Empty, Notice } from '../../parts/notices.js';
import { UrlForm } from '../inspect/url-form.js';
import { TestResult } from './test-result.js';

type Attempt = { readonly url: string; readonly test?: UrlTest; readonly error?: string };

/** A link only fills in the field, so that opening one never sends a request to a site. */
export function Tester({ name, url = '' }: { name: SpiderName; url: string | undefined }): VNode {
  const [latest, setLatest] = useState<Attempt>();
  const attempt = latest?.url === url ? latest : undefined;
  const busy = latest !== undefined && !latest.test && !latest.error;

  async function test(typed: string): Promise<void> {
    setQuery({ url: typed });
    setLatest({ url: typed });
    try {
      setLatest({
        url: typed,
        test: await post('POST /projects/:project/spiders/:spider/test', name, { url: typed || undefined }),
      });
    } catch (error) {
      setLatest({ url: typed, error: errorMessage(error) });
    }
  }

  return (
    <>
      <UrlForm
        label="URL to test"
        placeholder="A URL or a path; empty for the first start URL"
        action={busy ? 'Fetching…' : 'Test'}
        url={url}
        busy={busy}
        onSubmit={test}
      />
      {attempt?.error && (
        <Notice tone="bad" title="The test could not run">
          {attempt.error}
        </Notice>
      )}
      {attempt?.test && <TestResult name={name} test={attempt.test} />}
      {(!attempt || busy) && (
        <div class="card">
          <Empty title={busy ? 'Fetching the page…' : 'Try the spider on one page'}>
            The page is fetched with today’s definition, to show the rule that takes it, its links and its items.
            Nothing is stored.
          </Empty>
        </div>
      )}
    </>
  );
}
