// The requests that fill an `ajax_nested_list`. They belong to their page, which is stored only once all have ended.
import { setTimeout as sleep } from 'node:timers/promises';
import { errorMessage } from '../../errors/user-error.js';
import type { FieldRequest, PageReading, PendingField } from '../../extract/page-reader.js';
import { isBlank } from '../../model/blank-value.js';
import type { Settings } from '../../model/definition.js';
import { describeStatus } from '../describe-status.js';
import type { FetchFailure, FetchRequest, FetchResponse } from '../fetch/fetcher.js';
import { keepsForm, locationOf } from '../frontier/redirects.js';
import { longClosure, type Outage } from '../politeness/outage.js';
import { backOffMs, isTransientFault } from '../politeness/retry.js';
import type { RobotsRules } from '../politeness/robots-rules.js';
import { refererFor } from '../referer.js';
import { withinTimeLimit } from '../time-limit.js';

const MAX_PAGES = 100;
const MAX_REDIRECTS = 5;
/** What APIs answer for a page past the last. */
const PAST_THE_END = new Set([204, 400, 404]);

export interface Requester {
  readonly settings: Settings;
  objectionTo(url: URL): string | null;
  accessTo(url: URL): Promise<RobotsRules | Outage>;
  /** Waits for the host's turn first. */
  send(request: Omit<FetchRequest, 'signal'>): Promise<FetchResponse | FetchFailure>;
}

/** A later crawl may well get an answer. */
class PassingFault extends Error {}

async function sendWithRetries(request: Omit<FetchRequest, 'signal'>, requester: Requester): Promise<FetchResponse> {
  for (let attempts = 1; ; attempts += 1) {
    const answer = await requester.send(request);
    if (!isTransientFault(answer) && answer.ok) return answer;
    const cause = answer.ok ? describeStatus(answer.status) : answer.detail;
    if (!isTransientFault(answer)) throw new Error(cause);
    const wait = longClosure(answer) ? null : backOffMs(attempts, requester.settings);
    if (wait === null) throw new PassingFault(cause);
    await sleep(wait);
  }
}

async function ask(first: FieldRequest, pageUrl: string, requester: Requester): Promise<FetchResponse> {
  let { url, form } = first;
  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects += 1) {
    const target = new URL(url);
    const isOwn = first.isWritten && target.hostname === new URL(first.url).hostname;
    const objection = isOwn ? null : requester.objectionTo(target);
    if (objection !== null) throw new Error(objection);
    const access = await requester.accessTo(target);
    if ('reason' in access) throw new PassingFault(access.reason);
    if (!access.allows(url)) throw new Error(`robots.txt forbids ${target.pathname}`);
    const referer = refererFor(pageUrl, url);
    const headers = { accept: 'application/json,*/*;q=0.8', 'x-requested-with': 'XMLHttpRequest' };
    const answer = await sendWithRetries(
      { url, form, kind: 'file', headers: referer === null ? headers : { ...headers, referer } },
      requester,
    );
    const location = locationOf(answer);
    if (location === null) return answer;
    [url, form] = [location, keepsForm(answer) ? form : undefined];
  }
  throw new Error(`a redirect loop: over ${MAX_REDIRECTS} redirects`);
}

/** Returns whether it came to the last page. */
async function readPages(field: PendingField, pageUrl: string, requester: Requester): Promise<boolean> {
  for (let page = 1; page <= MAX_PAGES; page += 1) {
    const { url, status, headers, body } = await ask(field.request(), pageUrl, requester);
    if (status === 204 || (page > 1 && PAST_THE_END.has(status))) return true;
    if (status >= 300) throw new Error(describeStatus(status));
    if (!withinTimeLimit(() => field.take({ url, contentType: headers['content-type'], body }))) return true;
  }
  return false;
}

/**
 * A field that cannot be had is null, with the cause among the errors. For a fault that may pass, an incremental
 * spider throws instead, since it would never come back to a page that has given its item.
 */
export async function fillFields(reading: PageReading, pageUrl: string, requester: Requester): Promise<PageReading> {
  const { pending = [], items, blank } = reading;
  if (pending.length === 0) return reading;
  const [filled, errors] = [{} as PageReading['items'][number], [...reading.errors]];
  for (const field of pending) {
    let isWhole = true;
    try {
      if (!(await readPages(field, pageUrl, requester))) {
        errors.push(`${field.name} has only the first ${MAX_PAGES} pages of its answers; raise ajax_per_page`);
      }
    } catch (error) {
      const message = `${field.name} was not fetched: ${errorMessage(error)}`;
      if (error instanceof PassingFault && requester.settings.DELTAFETCH_ENABLED) throw new Error(message);
      errors.push(message);
      isWhole = false;
    }
    filled[field.name] = withinTimeLimit(() => field.value(isWhole));
  }
  const whole = items.map((item) => ({ ...item, ...filled }));
  return { ...reading, items: whole, errors, blank: isBlank(filled) ? blank : undefined };
}
