import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { checkDefinition } from '../../src/spiders/check-definition.js';
import { checkProject } from '../../src/spiders/check-project.js';
import { DEFINITION_KEYS } from '../../src/spiders/schema/definition.js';
import { SETTING_NAMES } from '../../src/spiders/schema/settings.js';
import { fixtures } from '../support/commands.js';

const check = (keys: object) => checkDefinition({ start_urls: ['https://a.example/'], ...keys }, 'a.json', 'a');
const field = (directive: unknown) => ({ callbacks: { item: { extract: { price: directive } } } });
const processors = (...list: unknown[]) => field({ css: 'b', processors: list });
const template = (keys: object) => ({ settings: { GENERATED_URLS: [{ template: 'https://a.example/{n}', ...keys }] } });
const list = (inner: object) => ({ type: 'nested_list', selector: 'li', extract: { x: inner } });

const folder = join(fixtures, 'scrapai/spiders');
const samples = readdirSync(folder).map((file) => JSON.parse(readFileSync(join(folder, file), 'utf8')));

test.each(samples)("ScrapAI's definition $name passes unchanged", (sample) => {
  const { definition, facts } = checkDefinition(sample, 'a.json');
  expect(definition).toEqual(sample);
  expect([facts.unsupported, facts.warnings]).toEqual([undefined, undefined]);
});

test('other spellings give the plain definition, which passes again as it is', () => {
  const { definition } = check({
    $schema: 'definition.schema.json',
    _comment: 'a note',
    start_urls: ' https://a.example/ ',
    allowed_domains: ['https://A.example:8443/x', '*.bücher.example', '::1'],
    active: 'False',
    priority: '3',
    sections: null,
    rules: { allow: '/a/', deny: null, callback: false, follow: 0 },
    ...field({
      css: 'b',
      xpath: null,
      get_all: false,
      type: false,
      ajax_url: null,
      processors: ['Strip', { type: 'default', default: null }],
    }),
    settings: {
      CLOUDFLARE_ENABLED: 'TRUE',
      CLOUDFLARE_STRATEGY: 'Hybrid',
      DOWNLOAD_DELAY: '0.5',
      USER_AGENT: null,
      DEFAULT_REQUEST_HEADERS: { DNT: 1 },
      ...template({ vars: { n: { type: 'range', from_: 1, to: '3', step: null, values: null } } }).settings,
    },
  });
  expect(definition).toEqual({
    name: 'a',
    start_urls: ['https://a.example/'],
    allowed_domains: ['a.example', 'xn--bcher-kva.example', '[::1]'],
    active: false,
    priority: 3,
    rules: [{ allow: ['/a/'], follow: false }],
    ...field({ css: 'b', processors: [{ type: 'strip' }, { type: 'default', default: null }] }),
    settings: {
      CLOUDFLARE_ENABLED: true,
      CLOUDFLARE_STRATEGY: 'hybrid',
      DOWNLOAD_DELAY: 0.5,
      DEFAULT_REQUEST_HEADERS: { DNT: '1' },
      ...template({ vars: { n: { type: 'range', from: 1, to: 3 } } }).settings,
    },
  });
  expect(checkDefinition(definition, 'a.json').definition).toEqual(definition);
});

test.each([
  [{ start_url: 'x' }, 'start_url: unknown key; did you mean start_urls?'],
  [{ DOWNLOAD_DELAY: 1 }, 'DOWNLOAD_DELAY: unknown key; move it into "settings"'],
  [{ name: '../up' }, 'name: "../up" is not a spider name'],
  [{ start_urls: ['a.example'] }, 'start_urls[0]: "a.example" is not a web address'],
  [{ start_urls: ['ftp://me:hunter2@a.example'] }, 'start_urls[0]: "ftp://me:***@a.example" is not'],
  [{ allowed_domains: 'a.example, b.example' }, 'allowed_domains[0]: "a.example, b.example" is not a domain'],
  [{ rules: [{}, { allow: ['ok', '('] }] }, 'rules[1].allow[1]: correct the regular expression "("'],
  [{ rules: [{ restrict_xpaths: '//a[' }] }, 'rules[0].restrict_xpaths[0]: correct the XPath'],
  [
    { rules: [{ callback: 'parse_artcle' }] },
    'rules[0].callback: "parse_artcle" is not in "callbacks"; did you mean parse_article?',
  ],
  [{ rules: [{ callback: 'constructor' }] }, 'rules[0].callback: "constructor" is not in "callbacks"'],
  [{ sections: [{ extract: 'automatic' }] }, 'sections[0].extract: is "automatic"; write "auto", or an object'],
  [{ sections: [{ extract: { price: 'auto' } }] }, 'sections[0].extract.price: only title,'],
  [{ sections: [{ extract: { price: '.price' } }] }, 'sections[0].extract.price: is ".price"; write a field like'],
  [{ sections: [{ extract: { price: { css: 'a[' } } }] }, 'sections[0].extract.price.css: correct the CSS selector'],
  [{ sections: [{ extract: { price: { cs: 'a' } } }] }, 'sections[0].extract.price.cs: unknown key; did you mean css?'],
  [{ callbacks: { item: {} } }, 'callbacks.item: extracts nothing'],
  [field('.price'), 'callbacks.item.extract.price: is ".price"; write a field like'],
  [field({ selector: 'b' }), 'callbacks.item.extract.price: "selector" is for lists'],
  [field(list(list(list(list({ css: 'b' }))))), 'extract.x: lists nest at most 3 deep'],
  [processors({ type: 'stip' }), 'processors[0].type: "stip" is unknown; did you mean strip?'],
  [processors({ type: 'replace', old: 'a' }), 'processors[0].new: is missing'],
  [processors({ type: 'cast', to: 'flaot' }), 'processors[0].to: "flaot" is unknown; did you mean float?'],
  [{ settings: { DOWNLOAD_DELAY: '1,5' } }, 'settings.DOWNLOAD_DELAY: is "1,5"; write a number'],
  [{ settings: { DOWNLOAD_DELAY: -1 } }, 'settings.DOWNLOAD_DELAY: is -1; make it at least 0'],
  [
    { settings: { DEFAULT_ENCODING: 'ansi' } },
    'settings.DEFAULT_ENCODING: "ansi" is no character set; write it like windows-1252 or shift_jis',
  ],
  [{ settings: { ROBOTSTXT_OBEY: 'maybe' } }, 'settings.ROBOTSTXT_OBEY: is "maybe"; write true or false'],
  [{ settings: { SITEMAP_SINCE: '2025-02-30' } }, 'settings.SITEMAP_SINCE: "2025-02-30" is no age or date'],
  [{ settings: { DEFAULT_REQUEST_HEADERS: { Cookie: 'a\r\nb' } } }, 'HEADERS.Cookie: holds a line break'],
  [template({}), 'GENERATED_URLS[0].template: {n} is not in "vars"'],
  [template({ method: 'POST', template: 'https://a.example/', formdata: { q: '{m}' } }), 'formdata.q: {m} is not in'],
  [template({ template: 'https://a.example/', formdata: { q: 1 } }), 'formdata: is sent only with "method": "POST"'],
  [field({ json_path: 'a[' }), 'correct the JMESPath'],
  [field({ json_path: '$.a' }), 'it is JSONPath'],
  [{ sections: [{ json: {}, extract: { a: { css: 'a' } } }] }, 'extract.a: reads JSON, so it needs "json_path"'],
  [{ sections: [{ extract: { a: { css: 'a' }, b: { json_path: 'b' } } }] }, 'extract.b: needs "css" for the script'],
  [{ sections: [{ json: {}, extract: 'auto' }] }, 'cannot be "auto" in JSON'],
  [field({ type: 'ajax_nested_list', ajax_url: '/{post_id}', selector: 'p', extract: {} }), 'add "post_id_css"'],
  [
    { settings: { PAGINATED_LISTINGS: [{ url: 'https://a.example/', link_selector: 'a' }] } },
    'next_selector: is missing',
  ],
  [template({ vars: { n: { type: 'range', from: 5, to: 1 } } }), 'vars.n: never gets from "from" to "to"'],
  [template({ vars: { n: { type: 'lst' } } }), 'vars.n.type: "lst" is unknown; did you mean list?'],
  [{ timeout: '2 fortnights' }, 'timeout: "2 fortnights" is not a duration'],
  [{ schedule: 'daily' }, 'schedule: "daily" is not a schedule'],
  [{ schedule: false }, 'schedule: is false; write "every 1 day"'],
  [{ schedule: 'every 5' }, 'schedule: "every 5" needs a unit'],
  [{ schedule: '0 25 * * *' }, 'schedule: "0 25 * * *" is not a schedule'],
  [{ schedule: '0 0 30 2 *' }, 'schedule: "0 0 30 2 *" never comes'],
  [{ schedule: { cron: '0 2 * * *', timezone: 'Paris' } }, 'schedule: "Paris" is not a time zone'],
  [{ schedule: { cron: '0 2 * * *', timeZone: 'UTC' } }, 'schedule.timeZone: unknown key; did you mean timezone?'],
  [JSON.parse('{"settings":{"__proto__":{"a":1}}}'), 'settings.__proto__: cannot be a key'],
  [{ settings: { X: JSON.parse(`${'['.repeat(5000)}${']'.repeat(5000)}`) } }, 'nested more than 40 levels'],
])('a fault is named with its field and remedy (%#)', (keys, message) => {
  const { definition, facts } = check(keys);
  expect(definition).toBeNull();
  expect(facts.invalid).toMatch(/^a\.json: [^\n]+$/);
  expect(facts.invalid).toContain(message);
});

test.each([
  'every 1 day',
  'Every hour',
  'every 1h30m',
  '0 2 * * MON-FRI',
  '@daily',
  { cron: '0 2 * * *', timezone: 'Europe/Paris' },
])('the schedule %j passes', (schedule) => expect(check({ schedule }).facts.schedule).toEqual(schedule));

test.each([
  [
    field({
      type: 'nested_list',
      selector: 'li',
      extract: { by: { type: 'ajax_nested_list', ajax_url: '/x', selector: 'p', extract: { a: { css: 'a' } } } },
    }),
    'by: the built-in crawler has no ajax_nested_list inside a list',
  ],
  [template({ method: 'POST', body: { a: 1 } }), 'no "body" in a template'],
  [template({ method: 'PUT' }), 'no PUT templates'],
  [{ start_urls: [] }, 'start_urls: is missing or empty'],
])('what only a command can run is kept whole and marked (%#)', (keys, message) => {
  const { definition, facts } = check(keys);
  expect(definition).toMatchObject(keys);
  expect(facts.unsupported).toContain(message);
});

test('an unknown setting is kept with a warning, and one that changes no item is kept in silence', () => {
  const settings = { DOWNLOAD_DELY: 1, CF_MAX_RETRIES: 5, LOG_LEVEL: 'INFO', PDF_MODE: 'links_only' };
  const { definition, facts } = check({ settings });
  expect(definition?.settings).toEqual(settings);
  expect(facts.warnings).toEqual(['unknown setting DOWNLOAD_DELY has no effect; did you mean DOWNLOAD_DELAY?']);
});

test('any JSON under any key is refused in one line, or passes twice alike', () => {
  const places = fc.oneof(
    fc.constantFrom(...DEFINITION_KEYS).map((key) => (value: unknown) => ({ [key]: value })),
    fc.constantFrom(...SETTING_NAMES).map((key) => (value: unknown) => ({ settings: { [key]: value } })),
    fc.constantFrom(field, processors, (n: unknown) => template({ vars: { n } })),
  );
  const property = fc.property(places, fc.jsonValue({ maxDepth: 3 }), (place, value) => {
    const { definition, facts } = check(place(value));
    if (definition) expect(checkDefinition(definition, 'a.json').definition).toEqual(definition);
    else expect(facts.invalid).toMatch(/^a\.json: (?!.*Invalid (?:input|option))[^\n]+$/);
  });
  fc.assert(property, { seed: 7, numRuns: 600 });
});

test.each([
  [{ run: { timout: '2h' } }, 'run.timout: unknown key; did you mean timeout?'],
  [{ run: { jobs: [] } }, 'run.jobs: is a list; write text or a number'],
  [{ budget: { minJobs: 5, maxJobs: 2 } }, 'budget.minJobs: is above maxJobs'],
  [{ notify: { on: 'failur' } }, 'notify.on: "failur" is unknown; did you mean failure?'],
  [{ settings: { FIELDS: { a: {} } } }, 'settings.FIELDS.a: selects nothing'],
  [[], 'is a list; write an object'],
])('a faulty project.json is refused (%#)', (input, message) => {
  expect(() => checkProject(input, 'project.json')).toThrow(`project.json: ${message}`);
});
