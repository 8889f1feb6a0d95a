import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { ExplainedFinding, Specimen } from '../../../model/finding-views.js';
import type { SpiderDetail } from '../../../model/spider-detail.js';
import { counted, localTime } from '../../../text/wording.js';
import { type Address, setQuery } from '../../address.js';
import { source } from '../../connection/api.js';
import { Card } from '../../parts/card.js';
import { Loaded } from '../../parts/loaded.js';
import { Pager, pageIn } from '../../parts/pager.js';
import { FigureChart } from './figure-chart.js';
import { ItemCard } from './item-card.js';
import { LostPages } from './lost-pages.js';
import { useReread } from './use-reread.js';

const PAGE_SIZE = 3;

function Finding({ finding }: { finding: ExplainedFinding }): VNode {
  const { check, field, message, history, good, bad, note } = finding;
  const from = ({ startedAt }: Specimen): string => `from the crawl of ${localTime(startedAt)}`;
  return (
    <article class="finding" aria-label={field === null ? check : `${check} ${field}`}>
      <div class="breakable">
        <h3>{field === null ? check : `${check}: ${field}`}</h3>
        <p>{message}</p>
        {note && <p class="muted">{note}</p>}
      </div>
      {history ? <FigureChart history={history} /> : <div />}
      {good && <ItemCard item={good} label="Good item" note={from(good)} tone="good" />}
      {bad && <ItemCard item={bad} label="Bad item" note={from(bad)} tone="bad" />}
    </article>
  );
}

interface Props {
  detail: SpiderDetail;
  query: Address['query'];
  /** Whoever comes for one tab is not made to scroll past this first. */
  startsOpen: boolean;
}

/** Each finding beside its history and its items, and the pages that a held crawl has lost. */
export function WhyCard({ detail: { spider: entry, held }, query, startsOpen }: Props): VNode | null {
  // A link inside a tab drops the choice from the address, and must not fold or unfold the card.
  const [memory] = useState({ isOpen: startsOpen });
  memory.isOpen = query.why ? query.why === 'shown' : memory.isOpen;
  const { isOpen } = memory;
  useReread(held?.version ?? [entry.lastRun, entry.lastEndedAt, entry.warnings.length].join());
  if (!held && !entry.reason && entry.warnings.length === 0) return null;
  const toggle = (
    <button
      type="button"
      class="small"
      aria-expanded={isOpen}
      onClick={() => setQuery({ why: isOpen ? 'hidden' : 'shown' })}
    >
      {isOpen ? 'Hide' : 'Show'}
    </button>
  );
  const { project, spider } = entry;
  return (
    <Loaded from={source('GET /projects/:project/spiders/:spider/findings', { project, spider })} pace="once">
      {({ findings, total }) => {
        if (total === 0 && !held) return null;
        const page = Math.min(pageIn({ page: query.finding }), Math.max(0, Math.ceil(findings.length / PAGE_SIZE) - 1));
        const cut = total > findings.length ? `; these are the first ${findings.length}` : '';
        return (
          <Card
            title="Why"
            note={`${counted(total, 'finding')} in ${held ? 'the held' : 'its last finished'} crawl${cut}`}
            tools={toggle}
          >
            {isOpen && (
              <>
                {findings.slice(page * PAGE_SIZE, (page + 1) * PAGE_SIZE).map((finding) => (
                  <Finding key={finding.message} finding={finding} />
                ))}
                <Pager
                  page={page}
                  size={PAGE_SIZE}
                  total={findings.length}
                  onPage={(next) => setQuery({ finding: next > 0 ? next + 1 : null })}
                />
                {held && <LostPages held={held} query={query} />}
              </>
            )}
          </Card>
        );
      }}
    </Loaded>
  );
}
