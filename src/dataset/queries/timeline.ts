import type { ActivityPoint, CrawlActivity, StatusClass } from '../../model/crawl-views.js';
import type { Dataset } from '../open-dataset.js';

const STEP_SECONDS = [1, 2, 5, 10, 30, 60, 120, 300, 600, 1800, 3600];
const MAX_POINTS = 360;
const CLASSES: readonly StatusClass[] = ['2xx', '3xx', '4xx', '5xx', 'unanswered'];

type Step = Record<StatusClass | 'step' | 'bytes', number> & { readonly milliseconds: number | null };

const STEPS = `SELECT CAST((fetched_at - @from) / @stepMs AS INTEGER) AS step,
    count(*) FILTER (WHERE status < 300) AS "2xx", count(*) FILTER (WHERE status / 100 = 3) AS "3xx",
    count(*) FILTER (WHERE status / 100 = 4) AS "4xx", count(*) FILTER (WHERE status >= 500) AS "5xx",
    count(*) - count(status) AS unanswered, total(bytes) AS bytes, round(avg(milliseconds)) AS milliseconds
  FROM pages WHERE +crawl = @crawl AND fetched_at >= @from GROUP BY 1`;

const RETRIES = `SELECT CAST((at - @from) / @stepMs AS INTEGER), count(*) FROM retries
  WHERE crawl = @crawl AND at >= @from GROUP BY 1`;
const SPEEDS = `SELECT max(CAST((at - @from) / @stepMs AS INTEGER), 0), pages_per_second FROM speeds
  WHERE crawl = @crawl ORDER BY rowid`;

/** A crawl's rates from `from` to `to`, in the finest steps that keep the series short. */
export function timelineOf(
  dataset: Dataset,
  crawl: number,
  from: number,
  to: number,
): Pick<CrawlActivity, 'stepSeconds' | 'timeline'> {
  const least = Math.max(to - from, 0) / 1000 / MAX_POINTS;
  const stepSeconds = STEP_SECONDS.find((seconds) => seconds > least) ?? Math.floor(least / 3600 + 1) * 3600;
  const stepMs = stepSeconds * 1000;
  const rows = dataset.prepare<object, Step>(STEPS).all({ crawl, from, stepMs });
  const steps = new Map(rows.map((row) => [row.step, row]));
  const byStep = (sql: string): Map<number, number | null> =>
    new Map(dataset.prepare<object, [number, number | null]>(sql).raw().all({ crawl, from, stepMs }));
  const [retries, speeds] = [byStep(RETRIES), byStep(SPEEDS)];
  let setSpeed: number | null = null;
  const timeline = Array.from(
    { length: Math.max(Math.floor((to - from) / stepMs) + 1, 0) },
    (_, index): ActivityPoint => {
      const start = from + index * stepMs;
      const step = steps.get(index);
      // The last step is not over, and would otherwise look like a slowdown.
      const seconds = Math.max(Math.min(stepMs, to - start), 1000) / 1000;
      const perMinute = (count: number): number => Math.round((count * 600) / seconds) / 10;
      const rates = CLASSES.map((name) => [name, perMinute(step?.[name] ?? 0)]);
      if (speeds.has(index)) setSpeed = speeds.get(index) ?? null;
      return {
        at: new Date(start).toISOString(),
        pagesPerMinute: Object.fromEntries(rates),
        retriesPerMinute: perMinute(retries.get(index) ?? 0),
        setSpeed,
        meanMilliseconds: step?.milliseconds ?? null,
        bytesPerSecond: Math.round((step?.bytes ?? 0) / seconds),
      };
    },
  );
  return { stepSeconds, timeline };
}
