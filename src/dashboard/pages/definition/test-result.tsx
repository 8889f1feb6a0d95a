import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { TestedLink, UrlTest, UrlVerdict } from '../../../model/url-test.js';
import { matcher } from '../../../text/word-search.js';
import { byteSize, counted, grouped, shortened } from '../../../text/wording.js';
import { Badge } from '../../parts/badge.js';
import { Card } from '../../parts/card.js';
import { Facts } from '../../parts/figures.js';
import { SearchBox } from '../../parts/filters.js';
import { Empty, Notice } from '../../parts/notices.js';
import { type Column, PagedTable } from '../../parts/table.js';
import { latency } from '../../parts/units.js';
import { WebLink } from '../../parts/web-link.js';
import { Items } from '../inspect/items.js';

interface Props {
  test: UrlTest;
  /** Where a link of the page can be tested in its turn. */
  linkTo(url: string): string;
  isArchived?: boolean | undefined;
}

const ROBOTS: Record<UrlTest['robots'], string> = {
  allowed: 'Allows it',
  forbidden: 'Forbids it',
  unavailable: 'Could not be read',
  'not-obeyed': 'Not obeyed (ROBOTSTXT_OBEY)',
};

function verdictFacts({ wanted, rule, callback, follow, reason }: UrlVerdict): Record<string, string | null> {
  if (!wanted) return { Rule: `A crawl would not fetch it: ${reason}` };
  return {
    Rule: rule,
    Callback: callback ?? 'None, so it gives no item',
    'Its links': follow ? 'Followed' : 'Not followed',
  };
}

function Links({ linkTo, test: { links, linkCounts } }: Props): VNode {
  const [typed, setTyped] = useState('');
  const matches = matcher(typed);
  const rows = links.filter(({ url, reason, rule }) => matches(url, reason, rule));
  const columns: Column<TestedLink>[] = [
    {
      title: 'Link',
      kind: 'text',
      cell: ({ url }) => <a href={linkTo(url)}>{shortened(url, 200)}</a>,
    },
    {
      title: 'Verdict',
      kind: 'state',
      cell: ({ followed }) => (
        <Badge tone={followed ? 'good' : 'plain'}>{followed ? 'followed' : 'not followed'}</Badge>
      ),
    },
    {
      title: 'Why',
      kind: 'text',
      cell: ({ rule, callback, reason }) => (
        <span class="muted">{reason ?? `${rule}${callback ? `, for ${callback}` : ''}`}</span>
      ),
    },
  ];
  return (
    <Card
      title="Links"
      note={`${counted(linkCounts.found, 'link')}, ${grouped(linkCounts.followed)} followed`}
      tools={links.length > 0 && <SearchBox label="Search links" value={typed} onChange={setTyped} />}
    >
      {rows.length > 0 && (
        <PagedTable key={typed} columns={columns} rows={rows} keyOf={(link) => links.indexOf(link)} />
      )}
      {rows.length === 0 && typed && <Empty title="No link matches" />}
    </Card>
  );
}

export function TestResult({ test, linkTo, isArchived }: Props): VNode {
  const { response, redirects, errors, logs, crawlDelaySeconds: delay } = test;
  const facts = {
    URL: <WebLink url={test.url} />,
    Redirects: redirects.length > 0 && (
      <ol class="steps">
        {redirects.map(({ url, status, to }) => (
          <li key={url}>
            {status} to <WebLink url={to} />
          </li>
        ))}
      </ol>
    ),
    Status: response && (
      <>
        <Badge tone={response.status < 400 ? 'good' : 'bad'}>{response.status}</Badge>{' '}
        {isArchived ? 'from the archive' : `${byteSize(response.bytes)} in ${latency(response.milliseconds)}`}
      </>
    ),
    'robots.txt': `${ROBOTS[test.robots]}${delay > 0 ? `, and asks for ${delay} s between requests` : ''}`,
    ...verdictFacts(test.verdict),
    Page: test.judgement?.reason ?? null,
    Items: response && test.items.length,
  };
  return (
    <>
      {errors.length > 0 && <Notice tone="bad" title={counted(errors.length, 'error')} lines={errors} />}
      {logs.length > 0 && <Notice tone="warn" title="Logged" lines={logs} />}
      <div class="columns">
        <Card title="Outcome" padded>
          <Facts of={facts} />
        </Card>
        {response && (
          <Card title="Response headers" padded>
            <Facts of={response.headers} />
          </Card>
        )}
      </div>
      <Items items={test.items} />
      {response && <Links linkTo={linkTo} test={test} />}
    </>
  );
}
