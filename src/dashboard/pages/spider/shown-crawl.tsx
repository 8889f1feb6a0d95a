import type { VNode } from 'preact';
import { useRef } from 'preact/hooks';
import type { CrawlSummary } from '../../../model/crawl-views.js';
import type { SpiderDetail } from '../../../model/spider-detail.js';
import { counted, localTime } from '../../../text/wording.js';
import { runLink, setQuery } from '../../address.js';
import { Badge } from '../../parts/badge.js';
import { type Choice, Select } from '../../parts/filters.js';
import { jobOfCrawl, shownCrawl, standingOf } from './crawl-standing.js';

function choicesOf(detail: SpiderDetail, chosen: string): Choice[] {
  const trial = shownCrawl(detail.crawls, 'trial');
  const choices = detail.crawls
    .filter((crawl) => crawl.id !== null || crawl === trial)
    .map((crawl) => ({
      value: String(crawl.id ?? 'trial'),
      label: `${localTime(crawl.startedAt)}, ${standingOf(crawl, detail).label}`,
    }));
  const all = [{ value: '', label: 'Latest crawl' }, ...choices];
  return all.some(({ value }) => value === chosen) ? all : [...all, { value: chosen, label: `Crawl: ${chosen}` }];
}

function Description({ crawl, detail }: { crawl: CrawlSummary; detail: SpiderDetail }): VNode {
  const { label, tone, meaning } = standingOf(crawl, detail);
  const job = jobOfCrawl(crawl, detail.jobs);
  const items = crawl.counts?.items ?? (crawl.state === 'trial' ? job?.items : null) ?? null;
  const facts = [
    `of ${localTime(job && crawl.run === null ? (job.startedAt ?? crawl.startedAt) : crawl.startedAt)}`,
    ...(items === null ? [] : [counted(items, 'item')]),
  ];
  return (
    <p>
      Showing the <Badge tone={tone}>{label}</Badge> {label.endsWith('trial') ? '' : 'crawl '}
      {facts.join(', ')}. <span class="muted">{meaning}</span>{' '}
      {job && tone !== 'good' && <a href={runLink(job.run, { spider: job.spider })}>Its log</a>}
    </p>
  );
}

/** Says which crawl the tab below it shows, and offers the others. */
export function ShownCrawl({ detail, chosen }: { detail: SpiderDetail; chosen: string | undefined }): VNode | null {
  const { crawls, held } = detail;
  const crawl = shownCrawl(crawls, chosen);
  const picker = useRef<HTMLDivElement>(null);
  if (!crawl && !chosen) return null;
  // A page or a cursor belongs to the crawl that it was made for.
  const choose = (choice: string | number): void => setQuery({ crawl: choice, page: null, item: null, findings: null });
  const choices = choicesOf(detail, chosen ?? '');
  const showHeld = (id: number): void => {
    choose(id);
    picker.current?.querySelector('select')?.focus({ preventScroll: true });
  };
  return (
    <section class="shown-crawl row spread" aria-label="Crawl shown">
      {crawl ? <Description crawl={crawl} detail={detail} /> : <p>This is not one of its latest crawls.</p>}
      <div class="row" ref={picker}>
        {held && crawl?.id !== held.crawl && (
          <button type="button" onClick={() => showHeld(held.crawl)}>
            Show the held crawl
          </button>
        )}
        {(crawls.length > 1 || chosen) && (
          <Select label="Crawl" choices={choices} value={chosen ?? ''} onChange={choose} />
        )}
      </div>
    </section>
  );
}
