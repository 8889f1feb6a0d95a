import type { VNode } from 'preact';
import type { UrlTest } from '../../../model/url-test.js';
import type { SpiderName } from '../../../text/names.js';
import { setQuery, spiderLink } from '../../address.js';
import { post } from '../../connection/api.js';
import { Empty, Notice } from '../../parts/notices.js';
import { UrlForm } from '../inspect/url-form.js';
import { TestResult } from './test-result.js';
import { useAttempt } from './use-attempt.js';

/** A link only fills in the field, so that opening one never sends a request to a site. */
export function Tester({ name, url = '' }: { name: SpiderName; url: string | undefined }): VNode {
  const { latest, busy, start } = useAttempt<string, UrlTest>();
  const attempt = latest?.subject === url ? latest : undefined;

  function test(typed: string): void {
    setQuery({ url: typed });
    void start(typed, () => post('POST /projects/:project/spiders/:spider/test', name, { url: typed || undefined }));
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
      {attempt?.reply && (
        <TestResult test={attempt.reply} linkTo={(link) => spiderLink(name, 'tester', { url: link })} />
      )}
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
