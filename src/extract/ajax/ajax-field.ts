// An `ajax_nested_list` says what to ask for and reads the answers. The crawl makes the requests.
import { parseMarkup } from '../../markup/parse-markup.js';
import { compileCss } from '../../markup/selectors/css.js';
import type { Directive, Json } from '../../model/definition.js';
import { formPairs } from '../../text/form-data.js';
import { compileJsonPath } from '../../text/json-path.js';
import { compilePattern } from '../../text/pattern.js';
import { webUrl } from '../../text/web-url.js';
import { compileDirective, compileFields } from '../fields/directives.js';
import { type FieldSource, withoutArticle } from '../fields/field-source.js';
import { compileProcessors } from '../fields/processors.js';
import { asList, compileJsonFields } from '../json/json-fields.js';
import { answerText, parseAnswer } from '../json/parse-json.js';
import type { FetchedPage, FieldRequest, Fields, PendingField } from '../page-reader.js';
import type { ParsedPage } from '../parse-page.js';
import { threaded } from './threads.js';

const POST_ID = '{post_id}';

async function compileRows(directive: Directive): Promise<(answer: FetchedPage, source: FieldSource) => Fields[]> {
  const { response_type: type = 'json_html', response_json_field: path, selector = '', extract = {} } = directive;
  const find = compileJsonPath(path ?? '@');
  if (type === 'json_html') {
    const [findRows, readRow] = [compileCss(selector), await compileFields(extract)];
    return (answer, source) => {
      const html = path === undefined ? answerText(answer) : find(parseAnswer(answer));
      if (typeof html !== 'string') throw new Error(`its answer has no text at ${path}`);
      return findRows(parseMarkup(html).root).map((row) => readRow(row, source));
    };
  }
  const readRow = await compileJsonFields(extract, { compileMarkup: compileDirective, stripsTags: true });
  return (answer, source) => {
    const document = parseAnswer(answer);
    // As in ScrapAI, an answer that is a list already needs no path.
    const found = find(document) ?? (Array.isArray(document) ? document : null);
    if (typeof found !== 'object' || found === null || Array.isArray(found) !== (type === 'json_array')) {
      const where = path === undefined ? '; see response_json_field' : ` at ${path}`;
      throw new Error(`its answer has no ${type === 'json_array' ? 'list' : 'object'}${where}`);
    }
    return asList(found).map((row) => readRow(row, source));
  };
}

/** As in ScrapAI, the whole text stands in where the pattern does not match. */
async function compilePostId({ post_id_css, post_id_regex }: Directive): Promise<(page: ParsedPage) => string | null> {
  const read = await compileDirective({ css: post_id_css });
  const pattern = post_id_regex === undefined ? undefined : compilePattern(post_id_regex);
  return ({ root }) => {
    const text = read(root, withoutArticle());
    return (typeof text === 'string' && (pattern?.exec(text)?.[1] ?? text).trim()) || null;
  };
}

function requestOf(directive: Directive, pageUrl: string, id: string | null, page: number): FieldRequest {
  const { ajax_url: written = '', ajax_method: method = 'POST', ajax_data = {}, ajax_per_page: size } = directive;
  const fill = (text: string, spell: (id: string) => string = String): string => {
    if (id === null && text.includes(POST_ID)) throw new Error('post_id_css finds nothing on the page');
    return text.replaceAll(POST_ID, (_, at) => (at === 0 ? (id ?? '') : spell(id ?? '')));
  };
  const url = webUrl(fill(written, encodeURIComponent), pageUrl);
  if (url === null) throw new Error('ajax_url gives no web address');
  const data = formPairs({ ...ajax_data, ...(size ? { per_page: size, page } : {}) });
  const form = new URLSearchParams(data.map(([name, value]) => [name, fill(value)])).toString();
  // Only a host that the definition spells out may lie outside the crawl's domains.
  const isWritten = URL.parse(written, pageUrl)?.host === new URL(url).host;
  if (method.toUpperCase() !== 'GET') return { url, form, isWritten };
  return { url: form === '' ? url : `${url}${url.includes('?') ? '&' : '?'}${form}`, isWritten };
}

export async function compileAjaxField(
  name: string,
  directive: Directive,
): Promise<(page: ParsedPage) => PendingField> {
  const [readRows, readId] = [await compileRows(directive), await compilePostId(directive)];
  const process = await compileProcessors(directive.processors);
  const isObject = directive.response_type === 'json_object';
  const size = (!isObject && directive.ajax_per_page) || Number.POSITIVE_INFINITY;
  return (page) => {
    const [pageUrl, id, source] = [page.url, readId(page), withoutArticle()];
    const pages = new Map<string, Fields[]>();
    return {
      name,
      request: () => requestOf(directive, pageUrl, id, pages.size + 1),
      take(answer) {
        const rows = readRows(answer, source);
        // A server that ignores `page` gives the same full page for ever.
        const key = JSON.stringify(rows);
        if (pages.has(key)) return false;
        pages.set(key, rows);
        return rows.length >= size;
      },
      value(isWhole): Json {
        const rows = [...pages.values()].flat();
        if (!isWhole || isObject) return process((isWhole && rows[0]) || null);
        return process(directive.nest_replies ? threaded(rows, directive) : rows);
      },
    };
  };
}
