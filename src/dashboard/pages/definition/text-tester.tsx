import type { VNode } from 'preact';
import type { DefinitionText } from '../../../model/definition-text.js';
import type { ArchiveTest, UrlTest } from '../../../model/url-test.js';
import { type Address, setQuery, spiderLink } from '../../address.js';
import { post } from '../../connection/api.js';
import { Card } from '../../parts/card.js';
import { Notice } from '../../parts/notices.js';
import { UrlForm } from '../inspect/url-form.js';
import { ArchiveResult } from './archive-result.js';
import { TestResult } from './test-result.js';
import { useAttempt } from './use-attempt.js';

interface Props {
  file: DefinitionText;
  text: string;
  query: Address['query'];
}

/** Tries the text as it stands in the editor. */
export function TextTester({ file, text, query }: Props): VNode {
  const { latest, busy, start } = useAttempt<{ text: string; archive: boolean }, UrlTest | ArchiveTest>();
  const archive = file.hasArchive && query.archive === 'true';
  const { reply, error, subject } = latest ?? {};

  function testPage(url: string): void {
    setQuery({ url });
    const body = { text, archive, url: url || undefined };
    void start({ text, archive }, () => post('POST /projects/:project/spiders/:spider/test', file, body));
  }
  function testArchive(): void {
    void start({ text, archive: true }, () =>
      post('POST /projects/:project/spiders/:spider/archive/test', file, { text }),
    );
  }
  const linkTo = (url: string): string =>
    spiderLink(file, 'definition', { ...query, url, archive: subject?.archive ? 'true' : null });

  return (
    <>
      <Card title="Test this text" note="It need not be saved, and nothing is stored.">
        <div class="padded stack">
          <UrlForm
            label="URL to test"
            placeholder="A URL or a path; empty for the first start URL"
            action={busy ? 'Testing…' : 'Test'}
            url={query.url}
            busy={busy}
            onSubmit={testPage}
          />
          {file.hasArchive ? (
            <div class="row spread">
              <label class="row">
                <input
                  type="checkbox"
                  checked={archive}
                  onChange={() => setQuery({ archive: archive ? null : 'true' })}
                />
                Read the page from the archive
              </label>
              <button type="button" aria-disabled={busy} onClick={testArchive}>
                Test on the latest archived pages
              </button>
            </div>
          ) : (
            <p class="muted">
              This spider has no archive. With <code>"ARCHIVE": true</code> in its settings, its next crawls keep their
              pages to test on.
            </p>
          )}
        </div>
      </Card>
      {error && (
        <Notice tone="bad" title="The test could not run">
          {error}
        </Notice>
      )}
      {reply && subject?.text !== text && (
        <Notice tone="warn" title="This result is of an earlier text">
          Test again to see what your changes do.
        </Notice>
      )}
      {reply &&
        ('pages' in reply ? (
          <ArchiveResult test={reply} linkTo={linkTo} />
        ) : (
          <TestResult test={reply} linkTo={linkTo} isArchived={subject?.archive} />
        ))}
    </>
  );
}
