// Reads the figure that a finding is about from any crawl's stored profile.
import type {
  CrawlProfile,
  ErrorsProfile,
  FieldProfile,
  Figure,
  Finding,
  ItemsProfile,
  PageLoss,
} from '../../model/crawl-profile.js';
import type { CheckName } from '../../model/warnings.js';
import { fieldIn } from '../checks/field.js';
import { sizesWhere } from '../checks/field-changes.js';
import { barren, listed } from '../checks/lost-items.js';
import { newItems } from '../checks/quiet.js';
import { ratio, sum } from '../checks/shares.js';
import { quoted } from '../checks/wording.js';
import { MOST_FIELDS } from '../profile/stored-profile.js';

export interface Gauge {
  readonly label: string;
  readonly unit: 'count' | 'share';
  /** Undefined where the profile does not tell. */
  read(profile: CrawlProfile): number | undefined;
}

/** For a finding that names no figure: its check has only one, or an earlier release stored it. */
const USUAL_FIGURES: Partial<Record<CheckName, Figure>> = {
  'lost-items': { of: 'items' },
  'cut-short': { of: 'items' },
  quiet: { of: 'new-items' },
  garbled: { of: 'garbled' },
  errors: { of: 'items' },
  'failed-pages': { of: 'losses', losses: ['refused', 'failed', 'missing'] },
};
const LOSS_WORDS: Record<PageLoss, string> = {
  refused: 'were refused',
  failed: 'failed',
  missing: 'were not found',
  junk: 'were walls or error pages',
  blank: 'gave nothing',
};
const ERROR_LABELS: Record<keyof ErrorsProfile, string> = {
  callbacks: 'Pages on which the spider raised an exception',
  pipelines: 'Items on which a pipeline failed',
  unwritten: 'Items that were scraped and not written',
  start: 'Exceptions in start()',
  feed: 'Feeds that could not be written',
  closing: 'Pipelines that failed as they closed',
  dropped: 'Items that a pipeline dropped',
  other: 'Other errors in the log',
};

export function figureOf({ figure, check, field, message }: Finding): Figure | null {
  const isAboutFill = field !== undefined && / is (?:filled in|required,) /.test(message);
  return figure ?? (isAboutFill ? { of: 'filled' } : (USUAL_FIGURES[check] ?? null));
}

const count = (label: string, read: Gauge['read']): Gauge => ({ label, unit: 'count', read });

function shareOfItems(label: string, countIn: (items: ItemsProfile) => number | undefined): Gauge {
  const read = ({ items }: CrawlProfile): number | undefined => {
    const part = items?.count ? countIn(items) : undefined;
    return items && part !== undefined ? part / items.count : undefined;
  };
  return { label, unit: 'share', read };
}

function shareOfValues(label: string, name: string, shareIn: (field: FieldProfile) => number): Gauge {
  const read = ({ items }: CrawlProfile): number | undefined => {
    const field = fieldIn(items, name);
    return field?.filled ? shareIn(field) : undefined;
  };
  return { label, unit: 'share', read };
}

function fillOf(items: ItemsProfile | undefined, name: string): number | undefined {
  // A profile with no room for more fields says nothing of one that it lacks.
  if (items && !Object.hasOwn(items.fields, name) && Object.keys(items.fields).length >= MOST_FIELDS) return undefined;
  const field = fieldIn(items, name);
  return field ? field.filled / field.of : undefined;
}

function errorsIn(errors: ErrorsProfile, kind: keyof ErrorsProfile | undefined): number {
  const { dropped: _noErrors, ...faults } = errors;
  return kind ? errors[kind].count : sum(Object.values(faults).map((sighting) => sighting.count));
}

/** One alone is no repeat. */
const repeats = (times: number): number => (times > 1 ? times : 0);

export function gaugeOf(figure: Figure, field = ''): Gauge {
  const name = quoted(field);
  switch (figure.of) {
    case 'items':
      return count('Items', ({ counts, isUncounted }) => (isUncounted ? undefined : counts.items));
    case 'new-items':
      return count('New items', newItems);
    case 'listed-pages':
      return count('Pages with items, new or known', ({ pages }) => pages && listed(pages));
    case 'barren-pages':
      return count('Pages that gave no item', ({ pages }) => pages && barren(pages));
    case 'forbidden-pages':
      return count('New pages that robots.txt forbids', ({ pages }) => pages?.forbidden?.count);
    case 'cut-lists':
      return count('Paged lists that broke off', ({ pages }) => pages && (pages.cut?.count ?? 0));
    case 'losses':
      return count(
        `Pages that ${figure.losses.map((loss) => LOSS_WORDS[loss]).join(' or ')}`,
        ({ pages }) => pages && sum(figure.losses.map((loss) => pages[loss].count)),
      );
    case 'errors':
      return count(
        figure.kind ? ERROR_LABELS[figure.kind] : 'Errors in the log',
        ({ errors }) => errors && errorsIn(errors, figure.kind),
      );
    case 'links':
      return count(`Links taken from ${quoted(figure.url)}`, ({ starts }) => starts?.[figure.url]?.[figure.kind]);
    case 'garbled':
      return shareOfItems('Items with garbled text', ({ garbled }) => garbled.count);
    case 'same-items':
      return shareOfItems('Items that are all the same', ({ commonest }) => repeats(commonest.count));
    case 'copies':
      return shareOfItems('Items that are copies of another', ({ copies }) => copies.count);
    case 'blank-items':
      return shareOfItems('Items in which every field is empty', ({ blank }) => blank?.count);
    case 'filled':
      return { label: `Items in which ${name} is filled`, unit: 'share', read: ({ items }) => fillOf(items, field) };
    case 'constant':
      return shareOfValues(
        `Items that share one ${name}`,
        field,
        ({ commonest, filled }) => repeats(commonest.count) / filled,
      );
    case 'variety':
      return shareOfValues(`Items whose ${name} repeats an earlier one`, field, ({ variety }) => 1 - variety);
    case 'kind':
      return shareOfValues(
        `Items whose ${name} is ${figure.usually}`,
        field,
        ({ kinds, filled }) => 1 - sum(figure.odd.map((kind) => kinds[kind]?.count ?? 0)) / filled,
      );
    case 'size':
      return shareOfValues(`Items whose ${name} is ${figure.bound}`, field, (values) =>
        ratio(sizesWhere(values, (step) => isBeyond(figure, step))),
      );
  }
}

export function isBeyond({ edge, isSmaller }: Extract<Figure, { of: 'size' }>, step: number): boolean {
  return isSmaller ? step <= edge : step >= edge;
}
