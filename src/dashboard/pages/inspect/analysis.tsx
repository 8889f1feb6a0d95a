import type { VNode } from 'preact';
import type { FieldFinding, FieldProfile, ItemAnalysis } from '../../../model/item-analysis.js';
import { counted, localTime, percent } from '../../../text/wording.js';
import { spiderLink } from '../../address.js';
import { source } from '../../connection/api.js';
import { Badge } from '../../parts/badge.js';
import { Card } from '../../parts/card.js';
import { Meter } from '../../parts/figures.js';
import { Loaded } from '../../parts/loaded.js';
import { Empty, Notice } from '../../parts/notices.js';
import { type Column, PagedTable } from '../../parts/table.js';
import { type CrawlPlace, InspectLink } from './url-columns.js';

function Findings({ place, findings }: { place: CrawlPlace; findings: readonly FieldFinding[] }): VNode {
  if (findings.length === 0) return <Notice tone="good" title="No missing fields, mixed types or empty lists" />;
  const columns: Column<FieldFinding>[] = [
    { title: 'Field', kind: 'name', cell: ({ field }) => field },
    {
      title: 'Kind',
      kind: 'state',
      cell: ({ kind }) => <Badge tone={kind === 'fell' ? 'bad' : 'warn'}>{kind.replace('-', ' ')}</Badge>,
    },
    { title: 'Finding', kind: 'text', cell: ({ message }) => message },
    { title: 'Example', kind: 'text', cell: ({ url }) => url && <InspectLink place={place} url={url} /> },
  ];
  return (
    <Card title="Findings" note="The gravest first">
      <PagedTable columns={columns} rows={findings} size={10} keyOf={({ kind, field }) => `${kind} ${field}`} />
    </Card>
  );
}

function Fields({ analysis: { items, fields, findings, comparedWith, truncated } }: { analysis: ItemAnalysis }): VNode {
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
      note={`${counted(items, 'item')}${comparison}${truncated ? '. They have more fields than these' : ''}`}
    >
      <PagedTable columns={columns} rows={fields} size={50} keyOf={({ field }) => field} />
    </Card>
  );
}

export function Analysis({ place }: { place: CrawlPlace }): VNode {
  return (
    <Loaded from={source('GET /projects/:project/spiders/:spider/analysis', place, { crawl: place.crawl })} pace="once">
      {(analysis) =>
        analysis.items === 0 ? (
          <div class="card">
            <Empty title="This crawl has no items">
              The <a href={spiderLink(place, 'inspector', { crawl: place.crawl })}>inspector</a> says what became of
              each URL.
            </Empty>
          </div>
        ) : (
          <>
            <Findings place={place} findings={analysis.findings} />
            <Fields analysis={analysis} />
          </>
        )
      }
    </Loaded>
  );
}
