// The limits compare a change with what the operator wrote. Of a faulty file, that has to be salvaged first.
import type { Definition } from '../../../model/definition.js';
import { checkDefinition } from '../../../spiders/check-definition.js';
import { type FieldPath, isObject, type Problem, valueAt, writtenPart } from '../../../spiders/problem.js';
import { siteUrl } from '../../../spiders/site-address.js';
import { asList } from '../../../spiders/spellings.js';

const MOST_ROUNDS = 12;
/** What may stand for a faulty entry without moving the others, or leaving a rule without its callback. */
const STAND_INS: Readonly<Record<string, object>> = { rules: {}, sections: {}, callbacks: { json: {} } };

function put(root: object, path: FieldPath, value: unknown): void {
  const parent = valueAt(root, path.slice(0, -1));
  if (typeof parent === 'object' && parent !== null) Reflect.set(parent, path.at(-1) ?? '', value);
}

function compacted(value: object): Record<string, unknown> {
  const withoutGaps = (_key: string, item: unknown): unknown =>
    Array.isArray(item) ? item.filter((entry) => entry !== undefined) : item;
  return JSON.parse(JSON.stringify(value, withoutGaps));
}

/** A start URL that only lacks its scheme still says which site the operator meant. */
function withScheme(url: unknown): unknown {
  try {
    return typeof url === 'string' && !url.includes('://') ? siteUrl(url).href : url;
  } catch {
    return url;
  }
}

function overlap(one: FieldPath, other: FieldPath): boolean {
  return one.every((step, index) => index >= other.length || step === other[index]);
}

/** The valid part of a definition. What is faulty below one of `fixed` stays as it was written, so that a change shows. */
export function salvaged(input: unknown, name: string, fixed: readonly FieldPath[]): Definition {
  const written = isObject(input) ? input : {};
  const starts = asList(written.start_urls ?? undefined) as unknown[] | undefined;
  let rest = compacted({ ...written, name, start_urls: starts?.map(withScheme) });
  const dropped: FieldPath[] = [];
  let definition: Definition | null = null;
  for (let round = 0; !definition && round < MOST_ROUNDS; round += 1) {
    const checked = checkDefinition(rest, name);
    const places = checked.problems.map(({ path }) => writtenPart(rest, path));
    for (const place of places) put(rest, place, undefined);
    dropped.push(...places);
    [definition, rest] = [checked.definition, compacted(rest)];
  }
  const result = definition ?? { name };
  for (const path of fixed) {
    const value = valueAt(written, path) ?? undefined;
    if (value === undefined || (definition && !dropped.some((place) => overlap(place, path)))) continue;
    if (path.length > 1) Object.assign(result, { settings: { ...result.settings } });
    put(result, path, value);
  }
  return { ...result, name };
}

/** Parts are checked against each other only once each is well formed. These are the problems that would come next. */
export function laterProblems(input: unknown, problems: readonly Problem[], name: string): readonly Problem[] {
  if (!isObject(input) || problems.some(({ path }) => path.length === 0)) return [];
  const rest = structuredClone(input);
  for (const { path } of problems) {
    const place = writtenPart(input, path);
    const key = String(place[0]);
    const isEntry = place.length > 1 && (key === 'callbacks' || key === 'settings' || typeof place[1] === 'number');
    const standIn = isEntry && Object.hasOwn(STAND_INS, key) ? STAND_INS[key] : undefined;
    put(rest, place.slice(0, isEntry && (standIn || key === 'settings') ? 2 : 1), standIn);
  }
  const later = checkDefinition(compacted(rest), name, name).problems;
  // The callbacks may be under a misspelled key.
  return rest.callbacks ? later : later.filter(({ path }) => path.at(-1) !== 'callback');
}
