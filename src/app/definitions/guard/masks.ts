// A definition goes out with its secrets masked, and may come back with the masks still in it.
import { isDeepStrictEqual } from 'node:util';
import { mayBeSecret } from '../../../crawl/fetch/request-headers.js';
import type { Definition } from '../../../model/definition.js';
import { maskSecrets } from '../../../spiders/mask-secrets.js';
import { type FieldPath, isObject, type Problem } from '../../../spiders/problem.js';
import { MASK } from '../../../text/printable.js';

const MASKED_TEXT = /^\*\*\*$|:\*\*\*@|=\*\*\*(?!\*)|\b(?:Bearer|Basic) \*\*\*/;
export const MOVED_MASK: string = `holds the mask ${MASK}, but is not as it was read; send the whole value`;

type Refuse = (problem: Problem) => void;

/** Beyond what `show` hides: any header or variable may be a key. */
export function withMaskedHeaders(definition: Definition): Definition {
  const masked = maskSecrets(definition);
  const ofDestinations = (masked.deliver ?? []).map(({ headers }) => headers);
  for (const headers of [masked.settings?.DEFAULT_REQUEST_HEADERS, ...ofDestinations])
    for (const name of Object.keys(headers ?? {}).filter(mayBeSecret)) Object.assign(headers ?? {}, { [name]: MASK });
  return masked.env
    ? { ...masked, env: Object.fromEntries(Object.keys(masked.env).map((name) => [name, MASK])) }
    : masked;
}

function childOf(parent: unknown, key: string): unknown {
  return isObject(parent) && Object.hasOwn(parent, key) ? parent[key] : undefined;
}

/** Entries may have moved. Those that look alike when masked are taken in their old order. */
function unmaskedList(sent: unknown[], shown: unknown[], real: unknown[], refuse: Refuse, path: FieldPath): unknown[] {
  const places = new Map<string, number[]>();
  for (const [index, item] of [...shown.entries()].reverse()) {
    const text = JSON.stringify(item);
    if (!places.get(text)?.push(index)) places.set(text, [index]);
  }
  return sent.map((item, index) => {
    const place = places.get(JSON.stringify(item))?.pop() ?? index;
    return unmasked(item, shown[place], real[place], refuse, [...path, index]);
  });
}

/** Puts back each secret whose mask has stayed in its place. A mask anywhere else is refused, so no secret moves. */
export function unmasked(sent: unknown, shown: unknown, real: unknown, refuse: Refuse, path: FieldPath = []): unknown {
  if (isDeepStrictEqual(sent, shown)) return real;
  if (typeof sent === 'string' && MASKED_TEXT.test(sent)) refuse({ path, message: MOVED_MASK });
  if (Array.isArray(sent)) {
    return unmaskedList(sent, Array.isArray(shown) ? shown : [], Array.isArray(real) ? real : [], refuse, path);
  }
  if (!isObject(sent)) return sent;
  return Object.fromEntries(
    Object.entries(sent).map(([key, item]) => [
      key,
      unmasked(item, childOf(shown, key), childOf(real, key), refuse, [...path, key]),
    ]),
  );
}
