// Which crawl a page shows, and what has become of it, in words.
import type { CrawlSummary } from '../../../model/crawl-views.js';
import type { SpiderDetail, SpiderJob } from '../../../model/spider-detail.js';
import type { Tone } from '../../parts/badge.js';

type Known = Pick<SpiderDetail, 'crawls' | 'jobs'>;

export interface Standing {
  /** A word or two, such as `held` or `failed trial`. */
  readonly label: string;
  readonly tone: Tone;
  /** What that means for the published data. */
  readonly meaning: string;
}

/** As the server reads `crawl` in a query. */
export function shownCrawl(crawls: readonly CrawlSummary[], choice = 'latest'): CrawlSummary | undefined {
  const word = choice.trim().toLowerCase();
  return crawls.find(({ id, trial, state }) => {
    if (word === 'published') return state === 'published';
    return word === 'latest' || (word === 'trial' ? trial : id === Number(word));
  });
}

/** Changes when another crawl takes its place or it ends, but not as it grows. */
export function editionOf(crawl: CrawlSummary | undefined): string {
  if (!crawl) return 'none';
  const { id, state, startedAt, updatedAt } = crawl;
  return [id, state, { unpublished: '', unfinished: startedAt }[state as string] ?? updatedAt].join('-');
}

/** A command's output names no run, and belongs to the last job of its kind that had started when it was written. */
export function jobOfCrawl({ run, trial, updatedAt }: CrawlSummary, jobs: readonly SpiderJob[]): SpiderJob | undefined {
  if (run !== null) return jobs.find((job) => job.run === run);
  return jobs.find((job) => job.startedAt !== null && job.startedAt <= updatedAt && (!trial || job.trial));
}

/** How a crawl that never came to its end was left. */
function stopOf(job: SpiderJob | undefined): Pick<Standing, 'label' | 'tone'> {
  if (job?.state === 'running') return { label: 'running', tone: 'busy' };
  if (job && job.state !== 'done') return { label: job.state, tone: 'warn' };
  if (job?.outcome === 'failed') return { label: 'failed', tone: 'bad' };
  return { label: job?.reason === 'cancelled' ? 'cancelled' : 'interrupted', tone: 'warn' };
}

export function standingOf(crawl: CrawlSummary, { crawls, jobs }: Known): Standing {
  const job = jobOfCrawl(crawl, jobs);
  const isOpen = crawl.state === 'unfinished' || crawl.state === 'unpublished';
  if (crawl.trial || (crawl.state === 'unpublished' && job?.trial)) {
    const meaning = 'A trial is neither checked nor published.';
    if (crawl.state === 'trial') return { label: 'trial', tone: 'plain', meaning };
    const { label, tone } = isOpen ? stopOf(job) : { label: crawl.state, tone: 'bad' as const };
    return { label: `${label} trial`, tone, meaning };
  }
  const meaning = 'Nothing of it is published.';
  if (isOpen) return { ...stopOf(job), meaning: 'It has not finished, and nothing of it is published.' };
  switch (crawl.state) {
    case 'published':
      if (crawl === shownCrawl(crawls, 'published')) return { label: 'published', tone: 'good', meaning: '' };
      return { label: 'published earlier', tone: 'plain', meaning: 'A later crawl has been published since.' };
    case 'held':
      return { label: 'held', tone: 'warn', meaning: 'This is what Accept publishes.' };
    case 'superseded':
      return { label: 'replaced', tone: 'plain', meaning: 'It was held until a later crawl took its place.' };
    case 'failed':
      return { label: 'failed', tone: 'bad', meaning };
    default:
      return { label: job?.hold === 'turned-down' ? 'turned down' : 'given up', tone: 'plain', meaning };
  }
}
