import { expect, test } from 'vitest';
import { checkDefinition } from '../../src/spiders/check-definition.js';
import { definitionFromRows } from '../../src/spiders/scrapai/rows.js';

function fromDatabase(settings, callbacks = null) {
  const rows = Object.entries(settings).map(([key, value]) => ({ key, value: JSON.stringify(value), type: 'json' }));
  const spider = { name: 'a', start_urls: '[]', callbacks_config: JSON.stringify(callbacks) };
  const { definition, facts } = checkDefinition(definitionFromRows(spider, [], rows), 'scrapai.db');
  expect(facts.invalid ?? facts.unsupported).toBeUndefined();
  return { ...definition, facts };
}

test("what ScrapAI's database stores in its own way means what it does there", () => {
  const day = { type: 'date', from_: '30/01/2025', to: '02/02/2025', format: '%d/%m/%Y' };
  const { settings } = fromDatabase({
    FIELDS: { body: { from_field: 'markdown' } },
    GENERATED_URLS: [{ template: 'https://a.example/{day}', vars: { day } }],
  });
  expect(settings.FIELDS).toEqual({ body: { from: 'markdown' } });
  expect(settings.GENERATED_URLS).toMatchObject([
    { callback: 'parse_article', vars: { day: { from: '2025-01-30', to: '2025-02-02' } } },
  ]);
});

test('a spider with only a clicked listing can start, and is given the memory of a browser', () => {
  const comments = {
    type: 'ajax_nested_list',
    css: null,
    ajax_url: '/comments',
    ajax_method: 'GET',
    ajax_per_page: 0,
    nest_replies: null,
    response_type: 'json_array',
    selector: 'unused',
    extract: { by: { json_path: 'author_name' } },
  };
  const listing = {
    url: 'https://a.example/',
    link_selector: 'a',
    next_selector: 'a:has-text("Next")',
    wait_selector: null,
  };
  const { facts } = fromDatabase({ PAGINATED_LISTINGS: [listing] }, { post: { extract: { comments } } });
  expect(facts).toMatchObject({ browserEnabled: true, hosts: ['a.example:443'] });
});
