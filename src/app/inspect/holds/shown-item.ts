import { withoutSecrets } from '../../../crawl/fetch/secret-texts.js';
import type { ShownItem } from '../../../model/finding-views.js';
import { type Item, valuesAt } from '../../../publish/evidence/faulty-fields.js';
import { urlOf } from '../../../publish/profile/items-profiler.js';
import { withoutPasswords } from '../../../text/printable.js';
import { shortened } from '../../../text/wording.js';

const MOST_FIELDS = 8;
const LONGEST_VALUE = 160;
const LONGEST_URL = 2000;

/** The marked fields come first. Secrets are masked before a value is cut, since half of one would not be recognised. */
export function shownItem(item: Item, marked: readonly string[], secrets: readonly string[]): ShownItem {
  const url = urlOf(item);
  const masked = (text: string, most: number): string =>
    shortened(withoutPasswords(withoutSecrets(text, secrets)), most);
  const names = [
    ...new Set([...marked, ...Object.keys(item).filter((name) => url === undefined || item[name] !== url)]),
  ];
  const fields = names.slice(0, MOST_FIELDS).map((name) => {
    const values = valuesAt(item, name);
    const value = values.length > 1 ? values : values[0];
    return {
      name: masked(name, LONGEST_VALUE),
      value: value === undefined ? null : masked(JSON.stringify(withoutSecrets(value, secrets)), LONGEST_VALUE),
      marked: marked.includes(name),
    };
  });
  return {
    url: url === undefined ? null : masked(url, LONGEST_URL),
    fields,
    more: names.length - fields.length,
  };
}
