import fc from 'fast-check';
import { expect } from 'vitest';
import { outerHtml } from '../../src/markup/outer-html.js';
import { parseMarkup } from '../../src/markup/parse-markup.js';
import { compileCss } from '../../src/markup/selectors/css.js';
import { compileXpath } from '../../src/markup/selectors/xpath.js';
import { NEWER_TREES } from '../markup/newer-trees.js';
import { testWith } from '../support/programs.js';
import { differences, hasCurrentScrapy, scrapyAnswers } from './scrapy-oracle.js';

const lines = (text) => text.trim().split(/\s*\n\s*/);

const PAGE = `<!DOCTYPE html><html lang="en-GB"><head><title>A &amp; B</title><meta property="og:title" content="T"></head>
<body><div id="main" class="a  b"><h1>Big <small>news</small> today</h1><!-- note -->
<p class="lead x">One <b>two</b> three<p>Four<br>five</p>
<ul><li>a<li class="on">b<ul><li>c</li></ul><li data-n="3">d</li><li>e</li></ul><i></i>
<div class="row"><span>1</span><a href="/a?x=1&amp;y=2" rel="next up">A</a><div class="row"><span>2.5</span></div></div>
<table><tr><th>Weight<td> 1.2  kg <tr><th>Colour<td lang="fr">Acier<td>Rouge</table>
<form><input type="checkbox" checked><input type=text disabled value=""><select><option selected>x<option>y</select></form>
</div><div class="md:wide"><a name="end">B</a></div><script>if (a < b && c) d("<p>");</script></body></html>`;

const CSS = lines(String.raw`
  h1
  h1::text
  h1 ::text
  h1 *::text
  h1 > ::text
  H1::text
  ::text
  *::attr(class)
  div ::attr(class)
  div::attr("class")
  a::attr(href), h1::text, .lead
  p, h1
  div div
  div > span::text
  .row .row span
  .row ::text
  li ::text
  h1 + p::text
  h1 ~ p::text
  th + td::text
  #main > ul > li:nth-child(2n+1)::text
  li:nth-last-child(2)
  td:nth-of-type(2)
  td:last-of-type::text
  li:first-child::text
  li:last-child
  li:only-child
  i:empty
  li:not(.on)::text
  li:not(:first-child)::text
  p:contains("two")
  p:contains('Four')::text
  th:contains(Colour) + td::text
  tr:has(td) th::text
  div:has(> span)::attr(class)
  th:has(+ td)::text
  [rel~=up]
  [href^="/a"][href$="2"][href*=x]::text
  [href^=""]
  [lang|=en]::attr(lang)
  [class=A]
  li[data-n!="3"]::text
  input[type=CHECKBOX]
  meta[property="og:title"]::attr(content)
  .md\:wide a
  :checked
  input:disabled
  input:enabled
  input::attr(checked)
  td:lang(fr)::text
  a:link::text
  :root::attr(lang)
  table > tbody
  script::text
  title::text
  html`);

const XPATH = lines(String.raw`
  //h1/text()
  //h1//text()
  string(//h1)
  normalize-space(//td)
  //li[1]/text()
  (//li)[1]/text()
  (//li)[last()]
  //li[position() > 1 and position() < last()]/text()
  //li[not(@class)][2]/text()
  //li[last() - 1]/@*
  //th[text()='Colour']/following-sibling::td[1]/text()
  //td[.='Rouge']/preceding-sibling::*[1]/text()
  //td/preceding-sibling::*
  //li/following-sibling::li
  //b/ancestor::*[2]/@id
  //span/ancestor-or-self::*/@class
  //span/following::a/text()
  //span/preceding::li/text()
  //b/preceding::*[1]
  //span/..
  //@href/../text()
  //div[contains(concat(' ', normalize-space(@class), ' '), ' b ')]/@id
  //*[has-class('a', 'b')]/@id
  //a[re:test(@href, '^/A\?x=\d', 'i')]/text()
  re:replace(//h1, '(\w+) ', 'g', '\1-')
  //a[starts-with(@href, '/')]/@href | //h1/text()
  //comment()
  //p/node()
  count(//li)
  sum(//span) div 2
  7 mod 4 * -2
  1 div 0
  number('x')
  concat(count(//p), 'x', 0.5)
  boolean(//nothing)
  //span = 2.5
  //span != //span
  //span[. > 2]/text()
  //li[@data-n >= 3]/text()
  //nothing = false()
  substring('12345', 1.5, 2.6)
  substring(//h1, 5)
  substring-before(//td, ' kg')
  substring-after(//a/@href, '?')
  translate(//h1, 'Bgw', 'bG')
  string-length(//h1)
  round(2.5) + floor(-1.5) + ceiling(1.2)
  name(//*[@id])
  //*[local-name() = 'small']
  //*[self::b or self::small]/text()
  id('main')/h1
  /html/head/title
  body/div/@class
  ./head/meta
  //div/div/div
  //div[div and not(@id)]/@class
  //td[contains(text(), 'kg')]`);

const IN_ROWS = [
  ...lines('::attr(class)\n.row span::text\n#main span\ndiv\n:scope > span::text\n::text').map((css) => ['css', css]),
  ...lines('span/text()\n.//span/text()\n//h1/text()\n../@class\nstring(.)').map((xpath) => ['xpath', xpath]),
];

const SLOPPY = lines(`
  <table><tr><td><font size=2>one<td>two</table>
  <title>T</title><p>no body
  <p>one</p></p><p>two
  <div/><span/>after<div>in</div>
  <p>one<div>two</div></p>three
  <b><i>crossed</b></i> on
  <span><div>held</span> open</div> after
  <ul><li>a<li>b<ol><li>c</ul>d
  <dl><dt>a<dd>b<dt>c<dd>d</dl>
  <a href=/x>one<a href=/y>two
  <table><td>bare</td>loose<tr><td>x</table>
  <html><head><meta name=a><div>in head</div></head><body class=b>x</body></html>
  <html><body><p>x</p></body><p>late</p></html>
  <body><body class=again><p>x</body><p>y</body>
  <head></head><p>x<head><title>late</title></head>
  <P CLASS=Up Class=twice>case</P>
  <p title='say "hi"' alt="it's &quot;" hidden data-x=>1 < 2 & 3 > 2</p>
  <a href=" /é b?c=1&amp;d" title = spaced>x</a>
  <p>&eacute;&#233;&#xE9;&nbsp;&lt;&unknown;</p>
  <img src=a.png/><br/><input value=a/b checked=checked>
  <picture><source srcset=a><img src=b></picture>
  <script>a = "<b>" &amp; 1</script><style>a > b {}</style><p>x
  <script src=a.js /><p>x</p>
  <p>a<!-- <b>not</b> -- here -->b</p>
  <svg viewBox="0 0 1 1"><path d="M0"/><title>icon</title></svg><p>x
  <form><table><tr><td><form><input></form></td></tr></table></form>
  <select><option>a<option>b<optgroup><option>c</select>
  <p>x</br>y
  <frameset><frame src=a><noframes><a href=b>c</a></noframes></frameset>
  <p>cut off <a href="x`);

const TAGS =
  `a abbr address area article b base basefont bgsound big blockquote br button caption center col colgroup dd dir div
  dl dt em embed fieldset font form frame h1 h2 hr i iframe img input isindex keygen label legend li link listing menu
  meta noembed noframes noscript ol optgroup option p param pre s section small source span strike table tbody td
  template textarea tfoot th thead title tr track tt u ul wbr xmp`.split(/\s+/);
const tagPairs = TAGS.map((open) => TAGS.map((next) => `<main><${open}>a<${next}>b</${next}></${open}></main>`));

const jumbles = (part, numRuns) =>
  fc
    .sample(fc.array(part, { minLength: 3, maxLength: 30, size: 'max' }), { seed: 1, numRuns })
    .map((parts) => parts.join(''));
const tagAmong = (names) =>
  fc
    .tuple(fc.constantFrom('<%>', '<%>', '</%>', '<%/>', 'text', ' '), fc.constantFrom(...names))
    .map(([shape, name]) => shape.replace('%', name));
const PIECES =
  `< > </ / /> <! <!-- --> - ! <? = " ' a B é & &amp; &lt &#13; &#x80 <p <a <script> </script> </script <title>
  </title <xmp> <![CDATA[ ]]> <!DOCTYPE`
    .split(/\s+/)
    .concat(' ', '\n', '\r', '\f', ' href', ' checked');
/** Here we differ on purpose: see the manual's table of differences. */
const NEVER_CLOSED = /<(title|textarea)\b(?!.*<\/\1[\s/>])/s;
const wholePages = (pages) =>
  pages
    .map((markup) => markup.trim())
    .filter((markup) => !NEVER_CLOSED.test(markup))
    .map((markup) => ['select', markup, 'css', 'html']);

const FEED =
  '<?xml version="1.0"?><rss><item><pubDate>May</pubDate><link>/a</link><d><![CDATA[<b>&]]></d><e/></item></rss>';

const groups = {
  'CSS selectors': CSS.map((css) => ['select', PAGE, 'css', css]),
  'XPath expressions': XPATH.map((xpath) => ['select', PAGE, 'xpath', xpath]),
  'selectors inside a row': IN_ROWS.map((query) => ['select', PAGE, ...query, '.row']),
  'selectors on XML': [
    ['css', 'pubDate::text, link::text'],
    ['xpath', '//d/text()'],
    ['xpath', '/rss/item'],
  ].map((query) => ['select', FEED, ...query, null, 'text/xml']),
};
/** Before 2.15, libxml2 builds or spells these in other ways. */
const treeGroups = {
  'sloppy pages': wholePages([...SLOPPY, ...NEWER_TREES.map(([markup]) => markup)]),
  'pairs of tags': wholePages(tagPairs.flat()),
  'random tag soups': wholePages(jumbles(tagAmong(TAGS), 1000)),
  'random heads and bodies': wholePages(jumbles(tagAmong(['head', 'body', 'title', 'meta', 'p', 'frameset']), 500)),
  'random characters': wholePages(jumbles(fc.constantFrom(...PIECES), 2000).map((markup) => `<div>${markup}`)),
  'pages cut off anywhere': wholePages(Array.from(PAGE, (_, length) => PAGE.slice(0, length + 1))),
};

function select([, markup, language, query, row, contentType]) {
  const { root } = parseMarkup(markup, contentType === 'text/xml');
  const find = language === 'css' ? compileCss(query) : compileXpath(query);
  const spell = (match) => (['text', 'attribute'].includes(match.kind) ? match.value : outerHtml(match));
  const contexts = row ? compileCss(row)(root) : [root];
  return contexts.map((context) => find(context).map((match) => (typeof match === 'string' ? match : spell(match))));
}

for (const [test, questions] of [
  [testWith('scrapy'), groups],
  [testWith('Scrapy with libxml2 2.15 or later', hasCurrentScrapy()), treeGroups],
]) {
  const answersTo = scrapyAnswers(questions);
  for (const [name, cases] of Object.entries(questions)) {
    test(`${name} give what they give in Scrapy`, () => {
      const labels = cases.map((question) => question.slice(question[1] === PAGE ? 2 : 1));
      expect(differences(labels, cases.map(select), answersTo(name))).toEqual([]);
    });
  }
}
