import { crawlPlan } from '../../extract/crawl-plan.js';
import type { Visit } from '../../extract/page-reader.js';
import type { Definition } from '../../model/definition.js';
import { readsJson } from '../../spiders/field-kinds.js';
import { hasMark } from '../../text/url-marks.js';
import type { FetchRequest } from '../fetch/fetcher.js';

// Some APIs give a page for people to whoever asks for HTML.
const ACCEPT_JSON = 'application/json,*/*;q=0.8';

/** Gives a function that fits a page's request to a form or to JSON. Neither is for a browser to render. */
export function requestShaper(definition: Definition): (request: FetchRequest, visit: Visit) => FetchRequest {
  const { callbacks } = crawlPlan(definition);
  return (request, visit) => {
    // A redirect that drops the form drops the mark too.
    const form = hasMark(request.url, 'form') ? (visit.asked ?? visit).form : undefined;
    const isJson = readsJson(callbacks.get(visit.callback ?? '') ?? {});
    if (form === undefined && !isJson) return request;
    return { ...request, kind: 'file', form, headers: { ...request.headers, ...(isJson && { accept: ACCEPT_JSON }) } };
  };
}
