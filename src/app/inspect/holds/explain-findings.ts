import { existsSync } from 'node:fs';
import { lastSoundProfile, type ProfileOwner, recentProfiles } from '../../../dataset/profiles.js';
import { readDataset } from '../../../dataset/queries/read-dataset.js';
import type { Figure, Finding, PastCrawl } from '../../../model/crawl-profile.js';
import type { ExplainedFinding, FigureHistory, Specimen, SpiderFindings } from '../../../model/finding-views.js';
import { isoTime } from '../../../model/units.js';
import type { Workspace } from '../../../model/workspace.js';
import { isSameMatter } from '../../../publish/checks/baseline.js';
import { type FaultyFields, faultyFieldsFor, type Item } from '../../../publish/evidence/faulty-fields.js';
import { figureOf, gaugeOf } from '../../../publish/evidence/figures.js';
import { urlOf } from '../../../publish/profile/items-profiler.js';
import { spiderHealthOf } from '../../../store/health-records.js';
import { jobOf } from '../../../store/job-records.js';
import type { Store } from '../../../store/store.js';
import type { SpiderName } from '../../../text/names.js';
import { counted } from '../../../text/wording.js';
import { folderOf, heldCrawlOf } from '../../operate/held-crawls.js';
import { crawlsOf } from '../spider-crawls.js';
import { sampleItems } from './sample-items.js';
import { shownItem } from './shown-item.js';

const MOST_FINDINGS = 20;
/** An incremental spider stays warned of what an earlier crawl showed. */
const MOST_SUSPECT_CRAWLS = 3;

type Judged = PastCrawl & ProfileOwner;

interface Sample {
  readonly crawl: number;
  readonly startedAt: string;
  readonly items: readonly Item[];
}

/** What the findings of one crawl are explained from. */
interface Evidence {
  /** Newest first, beginning with the crawl in question. */
  readonly recent: readonly Judged[];
  /** The last crawl with no finding at all, which may be older than those. */
  readonly sound: Judged | null;
  readonly secrets: readonly string[];
  startOf(judged: Judged): string | null;
  /** Null for a crawl whose items are not here. */
  sampleOf(judged: Judged): Promise<Sample | null>;
}

const has = ({ findings, accepted }: Judged, finding: Finding): boolean =>
  !accepted && findings.some((other) => isSameMatter(other, finding));

function historyOf(finding: Finding, figure: Figure, { recent, startOf }: Evidence): FigureHistory {
  const { label, unit, read } = gaugeOf(figure, finding.field);
  // An incremental spider's first crawl read the whole archive, and its counts would dwarf those of its nights.
  const alike = recent.filter(
    ({ profile }) => unit === 'share' || profile.counts.incremental || !recent[0]?.profile.counts.incremental,
  );
  const points = (alike.length > 2 ? alike : recent).toReversed().map((judged) => ({
    run: judged.run,
    startedAt: startOf(judged),
    value: read(judged.profile) ?? null,
    found: has(judged, finding),
  }));
  return { label, unit, points };
}

type Pair = Pick<ExplainedFinding, 'good' | 'bad' | 'note'>;
const NO_PAIR: Pair = { good: null, bad: null, note: null };

/** The same page before and after shows a fault best. Failing that, any good item will do. */
function pairIn(
  suspect: Sample,
  sound: Sample | null,
  faultsIn: FaultyFields,
  secrets: readonly string[],
): Pair | null {
  const bads = suspect.items.filter((item) => faultsIn(item)?.length);
  const goodIn = (sample: Sample | null): Item[] => sample?.items.filter((item) => faultsIn(item)?.length === 0) ?? [];
  const earlier = goodIn(sound);
  const byUrl = new Map(earlier.map((item) => [urlOf(item), item]));
  const bad = bads.find((item) => byUrl.has(urlOf(item))) ?? bads[0];
  if (!bad) return null;
  const [source, good] =
    sound && earlier[0] ? [sound, (urlOf(bad) && byUrl.get(urlOf(bad))) || earlier[0]] : [suspect, goodIn(suspect)[0]];
  const specimen = ({ crawl, startedAt }: Sample, item: Item): Specimen => ({
    ...shownItem(item, faultsIn(bad) ?? [], secrets),
    crawl,
    startedAt,
  });
  return { good: good ? specimen(source, good) : null, bad: specimen(suspect, bad), note: null };
}

/** Of the newest crawl without this finding whose items are still here. */
async function soundSample(finding: Finding, { recent, sound, sampleOf }: Evidence): Promise<Sample | null> {
  for (const judged of sound ? [...recent, sound] : recent) {
    const isSound = judged.profile.counts.items > 0 && !judged.findings.some((other) => isSameMatter(other, finding));
    const sample = isSound && (await sampleOf(judged));
    if (sample) return sample;
  }
  return null;
}

async function pairOf(finding: Finding, figure: Figure, evidence: Evidence): Promise<Pair> {
  const { recent, secrets, sampleOf } = evidence;
  const { field = '' } = finding;
  if (!faultyFieldsFor(figure, field, [])) return NO_PAIR;
  const suspects = recent.filter((judged) => has(judged, finding) && judged.profile.counts.items > 0);
  let read = 0;
  for (const judged of suspects.slice(0, recent[0]?.profile.counts.incremental ? MOST_SUSPECT_CRAWLS : 1)) {
    const suspect = await sampleOf(judged);
    const faultsIn = suspect && faultyFieldsFor(figure, field, suspect.items);
    const pair = faultsIn && pairIn(suspect, await soundSample(finding, evidence), faultsIn, secrets);
    if (pair) return pair;
    read += suspect?.items.length ?? 0;
  }
  if (read > 0) return { ...NO_PAIR, note: `No item shows it in a sample of ${counted(read, 'item')}.` };
  const isOwn = suspects.length > 0 && suspects.every(({ crawl }) => crawl === null);
  const note = isOwn
    ? 'This spider keeps its own items. To see them here, have its command write to {output}.'
    : 'The items that showed it are no longer kept.';
  return { ...NO_PAIR, note };
}

function evidenceFor(
  workspace: Workspace,
  store: Store,
  name: SpiderName,
  crawl: number | null,
): Omit<Evidence, 'secrets'> {
  const { project, spider } = name;
  const profiles = readDataset(folderOf(workspace, project, spider), (dataset) => ({
    recent: recentProfiles(dataset, crawl),
    sound: lastSoundProfile(dataset),
  }));
  const crawls = new Map(crawlsOf(workspace, project, spider).map((found) => [found.view.crawl.id ?? 0, found]));
  const samples = new Map<number, Sample>();
  return {
    ...(profiles ?? { recent: [], sound: null }),
    startOf: ({ crawl: id, run }) =>
      crawls.get(id ?? -1)?.view.crawl.startedAt ?? isoTime(jobOf(store, run, spider)?.startedAt),
    async sampleOf({ crawl: id }) {
      const { file, view } = crawls.get(id ?? -1) ?? {};
      if (id === null || !view || !file || !existsSync(file)) return null;
      const sample = samples.get(id) ?? { crawl: id, startedAt: view.crawl.startedAt, items: await sampleItems(file) };
      samples.set(id, sample);
      return sample;
    },
  };
}

/** The findings of the held crawl, or else those that the spider is still warned of. It reads profiles and samples. */
export async function explainFindings(
  workspace: Workspace,
  store: Store,
  name: SpiderName,
  secrets: readonly string[],
): Promise<SpiderFindings> {
  const held = heldCrawlOf(workspace, name.project, name.spider);
  const evidence = { ...evidenceFor(workspace, store, name, held?.crawl ?? null), secrets };
  const [judged] = evidence.recent;
  const { recent: [result] = [], warnings = [] } = spiderHealthOf(store, name.project, name.spider) ?? {};
  const hasFailed = result?.run === judged?.run && result?.reason && result.reason !== 'held';
  const isWarned = ({ message }: Finding): boolean =>
    !result?.reason && warnings.some((warning) => warning.message.startsWith(message));
  const standing = judged?.findings.filter((finding) => held || hasFailed || isWarned(finding)) ?? [];
  const findings: ExplainedFinding[] = [];
  for (const finding of standing.slice(0, MOST_FINDINGS)) {
    const { check, field = null, message } = finding;
    const figure = figureOf(finding);
    const pair = figure ? await pairOf(finding, figure, evidence) : NO_PAIR;
    findings.push({ check, field, message, history: figure && historyOf(finding, figure, evidence), ...pair });
  }
  return { crawl: judged?.crawl ?? null, findings, total: standing.length };
}
