import { NEVER, type PageSigns } from '../../model/page-signs.js';
import { shortened } from '../../text/wording.js';
import { digest, echoesOf, nameIn } from './varying-text.js';
import { isWallAddress } from './wall-words.js';

const LONGEST_QUOTE = 200;

/** For a page that should give an item and redirects. `hasRule` says whether a rule would take an item from the target. */
export function redirectSigns(asked: string, target: URL, hasRule: boolean): PageSigns {
  const from = new URL(asked);
  const isWall = isWallAddress(target.href) && !isWallAddress(asked);
  const isHome = target.pathname === '/' && target.search === '';
  const quotesUs = target.search !== '' && echoesOf(from, true).some((echo) => target.search.includes(echo));
  const place = `${target.origin}${target.pathname}${isWall || (quotesUs && !hasRule) ? '' : target.search}`;
  const least = isWall ? 1 : isHome ? 3 : hasRule ? NEVER : 5;
  return { signature: digest(place), name: nameIn(from), title: '', least, said: shortened(place, LONGEST_QUOTE) };
}
