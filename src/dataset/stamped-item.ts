import type { Fields } from '../extract/page-reader.js';
import { withoutLogin } from '../text/web-url.js';

/** The fields with what every item carries. A field of the definition's may be called `url`, and then it wins. */
export function stampedItem(spider: string, url: string, fields: Fields, at: number = Date.now()): Fields {
  return { url: withoutLogin(url), ...fields, spider_name: spider, scraped_at: new Date(at).toISOString() };
}

export function ownFields({ url: _url, spider_name: _spider, scraped_at: _time, ...fields }: Fields): Fields {
  return fields;
}
