// One address can stand for several things: each form that is sent to it, each entry of its JSON, and its listing.
// A mark, written as a fragment, tells them apart. No link keeps its fragment, and none is ever sent.

export type MarkKind = 'form' | 'entry' | 'listing';

const MARK = /^#(?:form|entry|listing)=/;

/** With its `#`, or an empty text. */
export function markOf(url: string): string {
  const at = url.indexOf('#');
  return at >= 0 && MARK.test(url.slice(at)) ? url.slice(at) : '';
}

export function withoutMark(url: string): string {
  return url.slice(0, url.length - markOf(url).length);
}

/** `value` must be percent-encoded. */
export function marked(url: string, kind: MarkKind, value: string): string {
  return `${url.split('#', 1)[0]}#${kind}=${value}`;
}

export function hasMark(url: string, kind: MarkKind): boolean {
  return markOf(url).startsWith(`#${kind}=`);
}
