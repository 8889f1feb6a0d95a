import type { Finding } from '../../model/crawl-profile.js';
import { baselineFor, isSameMatter } from './baseline.js';
import type { Check, CheckInput } from './check.js';
import { cutShort, pagingCutShort } from './cut-short.js';
import { errors } from './errors.js';
import { field } from './field.js';
import { forbiddenPages } from './forbidden-pages.js';
import { garbled } from './garbled.js';
import { lostItems } from './lost-items.js';
import { lostRequests } from './lost-requests.js';
import { noLinks } from './no-links.js';
import { quiet } from './quiet.js';
import { repeated } from './repeated.js';
import { unarchived } from './unarchived.js';

/** In the order in which their findings are told: causes before their effects. */
const CHECKS: readonly Check[] = [
  errors,
  cutShort,
  pagingCutShort,
  unarchived,
  noLinks,
  lostRequests,
  forbiddenPages,
  lostItems,
  repeated,
  garbled,
  field,
  quiet,
];
const UNPROVEN = ', in an earlier crawl; too little is new to tell that it is mended';

export function runChecks(facts: Omit<CheckInput, 'baseline'>): Finding[] {
  const input: CheckInput = { ...facts, baseline: (check, name) => baselineFor(facts.history, { check, field: name }) };
  const found = CHECKS.flatMap((check) => check(input));
  const { ignore = [] } = facts.limits;
  return [...found, ...stillOpen(input, found)].filter(
    ({ check, field: name }) => !ignore.includes(check) && (name === undefined || !ignore.includes(`field:${name}`)),
  );
}

/** A quiet night shows neither the fault nor its repair, so what the last crawl found still stands. */
function stillOpen({ crawl, incremental, history: [last] }: CheckInput, found: readonly Finding[]): Finding[] {
  if (!incremental || !last || last.accepted) return [];
  return last.findings.flatMap((finding) => {
    const clearsAfter = (finding.clearsAfter ?? 0) - crawl.counts.items;
    if (clearsAfter <= 0 || found.some((other) => isSameMatter(other, finding))) return [];
    return {
      ...finding,
      message: finding.message.replace(UNPROVEN, '') + UNPROVEN,
      holds: false,
      fails: undefined,
      clearsAfter,
    };
  });
}
