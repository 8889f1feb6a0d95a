/** Markup that libxml2 2.15 reads or spells differently from older versions, and the content of its <body>. */
export const NEWER_TREES = [
  [
    '<p>a<embed>b<wbr>c<source>d<track>e<keygen>f<bgsound>g',
    '<p>a<embed>b<wbr>c<source>d<track>e<keygen>f<bgsound>g</p>',
  ],
  ['<ul><li></ul>', '<ul><li></li></ul>'],
  ['<ol><ul><li>a</ul></ol>', '<ol><ul><li>a</li></ul></ol>'],
  ['<title>t</title>loose<p>a', 'loose<p>a</p>'],
  ['<iframe><b>&amp;</iframe><xmp><i></xmp>', '<iframe><b>&amp;</iframe><xmp><i></xmp>'],
  ['<plaintext></plaintext><b>', '<plaintext></plaintext><b></plaintext>'],
  ['<textarea><b>&amp;</textarea>', '<textarea>&lt;b&gt;&amp;</textarea>'],
  ['<p><script><!--<script></script><b>--></script>a', '<p><script><!--<script></script><b>--></script>a</p>'],
  ['<p>cut off <a href="x', '<p>cut off </p>'],
  ['<p>cut off <!-- here', '<p>cut off <!-- here--></p>'],
  ['<p>cut off </', '<p>cut off &lt;/</p>'],
  ['<p><?php a ?><![if IE]></ b></>', '<p><!--?php a ?--><!--[if IE]--><!-- b--></p>'],
  ['<p>a</p title=">">b', '<p>a</p>b'],
  ['<p title="a\r\nb">c\r\nd\re', '<p title="a\nb">c\nd\ne</p>'],
  [`<a href=" /é [1]" title='"'>a</a>`, '<a href=" /%C3%A9%20[1]" title="&quot;">a</a>'],
];
