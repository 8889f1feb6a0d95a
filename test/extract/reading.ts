import { createPageReader } from '../../src/extract/create-page-reader.js';

export const SITE = 'http://shop.test';

/** Reads one page as a start URL of this definition. */
export async function read(definition, markup, { url = `${SITE}/`, contentType = 'text/html; charset=utf-8' } = {}) {
  const reader = await createPageReader({ name: 'test', ...definition });
  return reader.read({ url, contentType, body: Buffer.from(markup) }, reader.visitForStartUrl(url));
}

export async function field(directive, markup, page = {}) {
  const { items } = await read({ sections: [{ extract: { value: directive } }] }, markup, page);
  return items[0].value;
}
