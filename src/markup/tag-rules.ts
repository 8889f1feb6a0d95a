// How libxml2 2.15, the parser under Scrapy, repairs sloppy HTML. Selectors written for Scrapy expect its tree
// rather than a browser's. The tests check every pair of tags against it.

import { interned } from './names.js';

export const tagSet = (names: string): ReadonlySet<string> => new Set(names.split(' ').map(interned));

export const VOID_TAGS: ReadonlySet<string> = tagSet(
  'area base basefont bgsound br col embed frame hr img input isindex keygen link meta param source track wbr',
);

/** These hold text alone, and entities in it are not decoded. */
export const RAW_TEXT_TAGS: ReadonlySet<string> = tagSet('iframe noembed noframes plaintext script style xmp');

export const HEAD_TAGS: ReadonlySet<string> = tagSet('base link meta script style title');
export const FRAME_TAGS: ReadonlySet<string> = tagSet('frame frameset noframes');

/** Written alone, these have their own name as their value. */
export const BOOLEAN_ATTRIBUTES: ReadonlySet<string> = tagSet(
  'checked compact declare defer disabled ismap multiple nohref noresize noshade nowrap readonly selected',
);

const HEADINGS = 'h1 h2 h3 h4 h5 h6';

const ENDINGS: readonly [open: string, endedBy: string][] = [
  ['a', 'a fieldset table td th'],
  ['address', 'dd dl dt form li ul'],
  ['b i', 'center p td th'],
  ['big s small strike tt', 'p'],
  ['caption', 'col colgroup tbody tfoot thead tr'],
  ['colgroup', 'colgroup tbody tfoot thead tr'],
  ['dd', 'dt'],
  ['dir menu', 'dd dl dt form ul'],
  ['dl', 'form li'],
  ['dt', 'dd dl'],
  ['font', 'center td th'],
  ['form', 'form'],
  [HEADINGS, 'fieldset form li p table'],
  [
    'head',
    `a abbr acronym address b bdo big blockquote body br center cite code dd dfn dir div dl dt em fieldset font form frameset ${HEADINGS} hr i iframe img kbd li listing map menu ol p pre q s samp small span strike strong sub sup table tt u ul var xmp`,
  ],
  ['legend', 'fieldset'],
  ['li', 'li'],
  ['listing pre xmp', 'dd dl dt fieldset form li table ul'],
  ['ol', 'form'],
  ['option', 'optgroup option'],
  [
    'p',
    `address blockquote body caption center col colgroup dd dir div dl dt fieldset form frameset ${HEADINGS} head hr li listing menu ol p pre table tbody td tfoot th title tr ul xmp`,
  ],
  ['span', 'td th'],
  ['tbody thead', 'tbody tfoot'],
  ['td th', 'tbody td tfoot th tr'],
  ['tfoot', 'tbody'],
  ['tr', 'tbody tfoot tr'],
  ['u', 'p td th'],
  ['ul', 'address form menu pre'],
];

/** For an open element, the start tags that end it. */
export const ENDED_BY: ReadonlyMap<string, ReadonlySet<string>> = new Map(
  ENDINGS.flatMap(([open, endedBy]) => open.split(' ').map((name) => [name, tagSet(endedBy)] as const)),
);

const RANKS = new Map(
  ['div', 'td th', 'tr', 'thead tbody tfoot', 'table', 'head body', 'html'].flatMap((names, rank) =>
    names.split(' ').map((name) => [name, rank + 1] as const),
  ),
);

/** An end tag is ignored rather than close an element of a higher rank on its way. */
export function closingRank(name: string): number {
  return RANKS.get(name) ?? 0;
}
