import type { CrawlProfile, FieldProfile, Finding, ItemsProfile } from '../../model/crawl-profile.js';
import { counted, grouped } from '../../text/wording.js';
import { type CheckInput, replacesItems } from './check.js';
import { FIELD_CHANGES } from './field-changes.js';
import { itemsToClear, pooled, ratio } from './shares.js';
import { example, quoted } from './wording.js';

const REMEDY = "check the field's selector against that page";
const FEWEST_BLANK = 3;
/** Without a change to the definition, a field that appears may be a passing one, such as a sale's price. */
const SETTLED = { crawls: 5, fill: 0.9 };

/** A field that is missing from a profile was in none of its items. Null for one inside an object that none had. */
export function fieldIn(items: ItemsProfile | undefined, name: string): FieldProfile | null {
  if (!items) return null;
  if (Object.hasOwn(items.fields, name)) return items.fields[name] as FieldProfile;
  const prefix = name.slice(0, name.lastIndexOf('.') + 1);
  const sibling = Object.entries(items.fields).find(
    ([other]) => other.slice(0, other.lastIndexOf('.') + 1) === prefix,
  )?.[1];
  const of = prefix === '' ? items.count : (sibling?.of ?? 0);
  return of === 0
    ? null
    : { of, filled: 0, emptyAt: items.someUrl, kinds: {}, sizes: {}, commonest: { count: 0 }, variety: 0 };
}

/** A field that empties, turns constant, changes its kind or changes its size. */
export function field(input: CheckInput): Finding[] {
  const { crawl, history } = input;
  const { items } = crawl;
  if (!items || items.count === 0) return [];
  const required = missingRequired(items, input);
  const names = new Set(history.flatMap(({ profile }) => Object.keys(profile.items?.fields ?? {})));
  for (const { field: name } of required) names.delete(name as string);
  const found = [...names].flatMap((name) => changeIn(name, items, input) ?? []);
  // A crawl that replaces nothing is held only when little of it is worth having.
  const usualFields = Object.entries(
    history.find(({ findings, profile }) => findings.length === 0 && profile.items?.count)?.profile.items?.fields ?? {},
  );
  const own = usualFields.filter(([name, { filled, of }]) => name !== 'url' && !name.includes('.') && filled * 2 > of);
  const isMostlyBroken =
    found.filter(({ holds, field: name }) => holds && !name?.includes('.')).length * 2 > own.length;
  return [
    ...required,
    ...blankAtFirst(items, input),
    ...found.map((finding) => ({ ...finding, holds: finding.holds && (replacesItems(input) || isMostlyBroken) })),
  ];
}

/** With nothing to compare a field with, items that have nothing in them are still plainly wrong. */
function blankAtFirst({ blank, count }: ItemsProfile, { baseline }: CheckInput): Finding[] {
  if (!blank || blank.count < Math.max(FEWEST_BLANK, count / 2) || baseline('field').usual.length > 0) return [];
  const message = `every field is empty in ${grouped(blank.count)} of ${counted(count, 'item')}${example(blank.url)}`;
  const remedy = 'check the selectors against that page';
  return [{ check: 'field', message, figure: { of: 'blank-items' }, remedy, clearsAfter: FEWEST_BLANK }];
}

/** The crawls from before a field was added or mended would make its emptiness look usual. */
function sinceItAppeared(crawls: readonly CrawlProfile[], name: string): readonly CrawlProfile[] {
  const recent = crawls.slice(0, crawls.findLastIndex(({ items }) => fieldIn(items, name)?.filled) + 1);
  const [first, before] = [recent.at(-1), crawls[recent.length]];
  if (!first || !before) return crawls;
  const fills = recent
    .flatMap(({ items }) => fieldIn(items, name) ?? [])
    .map(({ filled, of }) => ({ count: filled, of }));
  const isSettled = recent.length >= SETTLED.crawls && ratio(pooled(fills)) >= SETTLED.fill;
  return isSettled || first.definitionHash !== before.definitionHash ? recent : crawls;
}

function changeIn(
  name: string,
  items: ItemsProfile,
  { crawl, incremental, baseline, limits }: CheckInput,
): Finding | null {
  const now = fieldIn(items, name);
  if (!now || limits.ignore?.includes(`field:${name}`)) return null;
  const { usual: crawls, isOpen } = baseline('field', name);
  // A field that the operator took out of the definition is not missed.
  const isDropped = !Object.hasOwn(items.fields, name);
  const usual = sinceItAppeared(crawls, name)
    .filter(({ definitionHash }) => !isDropped || definitionHash === crawl.definitionHash)
    .flatMap((past) => fieldIn(past.items, name) ?? []);
  for (const change of FIELD_CHANGES) {
    const found = change({ name, now, usual, isOpen, incremental });
    if (!found) continue;
    const message = `${quoted(name)} ${found.message}`;
    return {
      check: 'field',
      field: name,
      message,
      figure: found.figure,
      remedy: REMEDY,
      holds: found.holds,
      clearsAfter: itemsToClear(found.share),
    };
  }
  return null;
}

function missingRequired(items: ItemsProfile, { limits }: CheckInput): Finding[] {
  return (limits.requiredFields ?? []).flatMap((name): Finding | [] => {
    const { of, filled, emptyAt } = fieldIn(items, name) ?? { of: items.count, filled: 0, emptyAt: items.someUrl };
    if (filled === of) return [];
    const message = `${quoted(name)} is required, and empty in ${grouped(of - filled)} of ${counted(of, 'item')}${example(emptyAt)}`;
    return {
      check: 'field',
      field: name,
      message,
      figure: { of: 'filled' },
      remedy: REMEDY,
      holds: true,
      isLimit: true,
    };
  });
}
