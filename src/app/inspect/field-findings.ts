// Which counts are worth a person's attention.
import type { FieldFinding, FieldProfile } from '../../model/item-analysis.js';
import { emptyField, type FieldTallies, type FieldTally } from '../../publish/profile/field-tallies.js';
import { grouped, percent } from '../../text/wording.js';

const LEAST_FALL = 0.1;
/** A trial is a small sample, so a fall must also be this many standard errors. */
const LEAST_ERRORS = 2;
const GRAVITY: readonly FieldFinding['kind'][] = ['fell', 'mixed-types', 'missing', 'empty-lists'];

const rateOf = ({ filled, parent }: FieldTally): number => filled / parent.count;

function hasFallen(rate: number, earlier: number, sample: number): boolean {
  const noise = LEAST_ERRORS * Math.sqrt((earlier * (1 - earlier)) / sample);
  // Rounded, since 1 - 0.9 is a little under 0.1.
  return Number((earlier - rate).toFixed(9)) >= Math.max(LEAST_FALL, noise);
}

function profileOf(tally: FieldTally, earlier: FieldTally | undefined): FieldProfile {
  const { name: field, parent, filled, emptyLists, sample } = tally;
  return {
    field,
    of: parent.count,
    filled,
    missing: parent.count - filled - emptyLists,
    emptyLists,
    fillRate: rateOf(tally),
    earlierFillRate: earlier ? rateOf(earlier) : null,
    types: Object.fromEntries([...tally.types].map(([type, { count }]) => [type, count])),
    sample,
  };
}

function* findingsOn(tally: FieldTally, profile: FieldProfile): Generator<FieldFinding> {
  const { field, of, missing, emptyLists, fillRate, earlierFillRate } = profile;
  const share = (count: number): string =>
    count === of ? `all ${grouped(of)}` : `${grouped(count)} of ${grouped(of)}`;
  if (earlierFillRate !== null && hasFallen(fillRate, earlierFillRate, of)) {
    const message = `fell from ${percent(earlierFillRate)} to ${percent(fillRate)} filled`;
    yield { kind: 'fell', field, message, url: tally.missingAt ?? tally.emptyAt };
  }
  const types = [...tally.types].sort(([, one], [, other]) => other.count - one.count);
  if (types.length > 1) {
    const message = `has mixed types: ${types.map(([type, { count }]) => `${grouped(count)} ${type}`).join(', ')}`;
    yield { kind: 'mixed-types', field, message, url: types.at(-1)?.[1].url ?? null };
  }
  if (missing > 0) yield { kind: 'missing', field, message: `is missing in ${share(missing)}`, url: tally.missingAt };
  if (emptyLists > 0) {
    yield { kind: 'empty-lists', field, message: `is an empty list in ${share(emptyLists)}`, url: tally.emptyAt };
  }
}

/** Fields that only the earlier items had, at places that these still have. */
function vanishedFields(now: FieldTallies, earlier: readonly FieldTally[]): FieldTally[] {
  if (now.truncated) return [];
  const names = new Set(now.fields.map(({ name }) => name));
  const shapes = new Map(now.fields.map(({ parent }) => [parent.prefix, parent]));
  return earlier.flatMap(({ name, filled, parent: { prefix } }) => {
    const parent = shapes.get(prefix);
    return !parent || names.has(name) || filled === 0 ? [] : emptyField(name, parent);
  });
}

export function judgeFields(
  now: FieldTallies,
  earlier: FieldTallies | null,
): { fields: FieldProfile[]; findings: FieldFinding[] } {
  const before = new Map(earlier?.fields.map((tally) => [tally.name, tally]));
  const judged = [...now.fields, ...vanishedFields(now, earlier?.fields ?? [])].map(
    (tally) => [tally, profileOf(tally, before.get(tally.name))] as const,
  );
  const findings = judged.flatMap(([tally, profile]) => [...findingsOn(tally, profile)]);
  return {
    fields: judged.map(([, profile]) => profile),
    findings: findings.sort((one, other) => GRAVITY.indexOf(one.kind) - GRAVITY.indexOf(other.kind)),
  };
}
