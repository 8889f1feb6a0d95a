import type { VNode } from 'preact';
import type { FieldFinding, FieldProfile, ItemAnalysis } from '../../../model/item-analysis.js';
import { counted, localTime, percent } from '../../../text/wording.js';
import { type Address, spiderLink } from '../../address.js';
import { source } from '../../connection/api.js';
import { readAgain } from '../../connection/use-api.js';
import { Badge } from '../../parts/badge.js';
import { Card } from '../../parts/card.js';
import { Meter } from '../../parts/figures.js';
import { Loaded } from '../../parts/loaded.js';
import { Empty, Notice } from '../../parts/notices.js';
import { type Column, PagedTable } from '../../parts/table.js';
import { WebLink } from '../../parts/web-link.js';
import { type CrawlPlace, InspectLink } from './url-columns.js';

function Findings({
  place,
  query,
  command,
  findings,
}: Props & { command: boolean; findings: readonly FieldFinding[] }): VNode {
  if (findings.length === 0) return <Notice tone="good" title="No missing fields, mixed types or empty lists" />;
  const columns: Column<FieldFinding>[] = [
    { title: 'Field', kind: 'name', cell: ({ field }) => field },
    {
      title: 'Kind',
      kind: 'state',
      cell: ({ kind }) => <Badge tone={kind === 'fell' ? 'bad' : 'warn'}>{kind.replace('-', ' ')}</Badge>,
    },
    { title: 'Finding', kind: 'text', cell: ({ message }) => message },
    {
      title: 'Example',
      kind: 'text',
      cell: ({ url }) => url && (command ? <WebLink url={url} /> : <InspectLink place={place} url={url} />),
    },
  ];
  return (
    <Card title="Findings" note="The gravest first">
      <PagedTable
        query={query}
        pageKey="findings"
        columns={columns}
        rows={findings}
        size={10}
        keyOf={({ kind, field }) => `${kind} ${field}`}
      />
    </Card>
  );
}

function Fields({ analysis, query }: Pick<Props, 'query'> & { analysis: ItemAnalysis }): VNode {
  const { crawl, items, fields, findings, comparedWith, truncated } = analysis;
  const isGrowing = crawl.state === 'unfinished' || crawl.state === 'unpublished';
  const doubtful = new Set(findings.map(({ field }) => field));
  const before: Column<FieldProfile> = {
    title: 'Before',
    cell: ({ earlierFillRate }) => (earlierFillRate === null ? '–' : percent(earlierFillRate)),
  };
  const columns: Column<FieldProfile>[] = [
    { title: 'Field', kind: 'name', cell: ({ field }) => field },
    {
      title: 'Filled',
      cell: ({ field, fillRate }) => (
        <span class="metered">
          <Meter total={1} parts={[[doubtful.has(field) ? 'warn' : 'good', fillRate]]} />
          {percent(fillRate)}
        </span>
      ),
    },
    ...(comparedWith ? [before] : []),
    { title: 'Type', cell: ({ types }) => Object.keys(types).join(', ') || '–' },
    { title: 'Sample', kind: 'text', cell: ({ sample }) => sample && <span class="muted">{sample}</span> },
  ];
  const comparison = comparedWith ? `, compared with the crawl of ${localTime(comparedWith.startedAt)}` : '';
  return (
    <Card
      title="Fields"
      tools={
        isGrowing && (
          <button type="button" class="small" onClick={readAgain}>
            Read again
          </button>
        )
      }
      note={`${counted(items, 'item')}${isGrowing ? ' so far' : ''}${comparison}${truncated ? '. They have more fields than these' : ''}`}
    >
      <PagedTable query={query} columns={columns} rows={fields} size={50} keyOf={({ field }) => field} />
    </Card>
  );
}

interface Props {
  place: CrawlPlace;
  query: Address['query'];
}

/** `edition` changes with the crawl, so that no answer about an earlier one is taken from the server's cache. */
export function Analysis({ place, query, edition, command }: Props & { edition: string; command: boolean }): VNode {
  const from = source('GET /projects/:project/spiders/:spider/analysis', place, { crawl: place.crawl, edition });
  return (
    <Loaded from={from} pace="once">
      {(analysis) =>
        analysis.items === 0 ? (
          <div class="card">
            <Empty title="This crawl has no items">
              {!command && (
                <>
                  The <a href={spiderLink(place, 'inspector', { crawl: place.crawl })}>inspector</a> says what became of
                  each URL.
                </>
              )}
            </Empty>
          </div>
        ) : (
          <>
            <Findings place={place} query={query} command={command} findings={analysis.findings} />
            <Fields query={query} analysis={analysis} />
          </>
        )
      }
    </Loaded>
  );
}
