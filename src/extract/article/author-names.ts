// Takes the names out of a byline such as "22 October 2019 · by Anna Roth and Li Wei, in Berlin".

import { type DateStyle, findDates } from '../dates/find-dates.js';

const VERBS = String.raw`(?:(?:\p{L}+ ){0,2}(?:posted|written|published|submitted|reported|reporting|story|words|text|texte|artikel|beitrag|beiträge|posts|kolumne|kommentar|interview|geschrieben|verfasst|veröffentlicht|erstellt|gepostet|écrit|publié|rédigé|escrito|publicado|scritto|geschreven|skrevet|skriven) )`;
const BY = 'by|von|par|por|door|af|av|di|przez|od';
const ROLE =
  'authors?|author\\(s\\)|autor(?:in|en|innen|es|a|e|/in|\\*in)?|auteure?s?|text|texte|tekst|texto|words|verfasser(?:in)?|redaktion|автор|текст|yazar|作者|记者|記者|撰文|文';
/** What introduces a name. */
const LEAD = new RegExp(
  `^(?:${VERBS}?(?:${BY})(?: ?:| |$)|(?:${ROLE}) ?[:：/]|(?:about|über|author|autor(?:in|en)?|auteur)(?: |$)) ?`,
  'iu',
);
const TELLING_LEAD = new RegExp(
  String.raw`^(?:${VERBS}?(?:by|von|par|por|door)(?: ?:| )|autor(?:in|en|innen)? (?=\S+ \S)|(?:${ROLE}) ?[:：]) ?`,
  'iu',
);
const HAS_LEAD = /\b(?:by|von|par|por|door|autor\w*) |[:：]/i;
const PARTS = /[|·•»@<>()[\]\n]| [-–—/] |(?<=\p{Ll}{3})\. |\d\d?:\d\d(?: ?(?:[ap]m|uhr))?/iu;
const BETWEEN_NAMES = /[,;&、]| (?:and|und|et|og|och|en|y|e|и|i|mit|with) /iu;
const PARTICLE = /^(?:van|von|de[nrl]?|della|d[aiou]s?|la|le|el|al|bin|ibn|te[nr]|zu|af|of|the|for|für)$/;
const NEXT_LABEL =
  /^(?:publi(?:shed|é|cado)|updated|posted|illustration|photos?|fotos?|veröffentlicht|aktualisiert)\b|:$/i;
const JOB =
  /\b(?:editor|reporter|correspondent|writer|contributor|columnist|journalist|photographer|analyst|producer|professor|director|redakteur|korrespondent)(?:in|s)?\b/i;
const NO_NAME =
  /^(?:https?:|www\.|\/\/)|^[\d\W]+$|^(?:the |der |die |den |dem )?(?:authors?|autor(?:in|en)?|unknown|anonymous|null|undefined|auteur|posted|published|publié|updated|written|follow|share|by|von|on|am|in|at|e-?mail|twitter|facebook|website|home|profile?|more|mehr|(?:mon|tues|wednes|thurs|fri|satur|sun)day|(?:mon|diens|donners|frei|sams|sonn)tag|mittwoch)\W*$|\b(?:comments?|kommentare?|min(?:ute[sn]?)? read|lesezeit|all posts|alle beiträge|alle artikel)\b/iu;
const MOST_WORDS = 6;
const LONGEST_NAME = 60;
const LONGEST_STATED = 150;

const isCapitalised = (word: string): boolean => !/^\p{Ll}/u.test(word);
const isName = (text: string): boolean => /\p{L}/u.test(text) && !(/^[\0-\u024f]*$/.test(text) && NO_NAME.test(text));

/** The name with which a text begins: "Anna Roth" of "Anna Roth on Monday". One word may be in lower case. */
function leadingName(text: string): string {
  if (/^(?:(?:view|see|show) )?(?:all|more|alle|mehr|weitere) /i.test(text)) return '';
  const words = text.replace(/^[\s:.–-]+|[\s:–-]+$/g, '').split(' ');
  const end = words.findIndex(
    (word, at) =>
      at > 0 && (/^\d/.test(word) || NEXT_LABEL.test(word) || !(isCapitalised(word) || PARTICLE.test(word))),
  );
  const isAllLower = words.length <= 3 && !words.some(isCapitalised) && !words.some((word) => NO_NAME.test(word));
  const kept = end < 0 || isAllLower ? words : words.slice(0, end);
  while (kept.length > 1 && PARTICLE.test(kept.at(-1) ?? '')) kept.pop();
  const name = kept.join(' ');
  const isCut = kept.length < words.length;
  const isSentence = isCut && kept.length === 1 && words.length > 3;
  return kept.length <= MOST_WORDS && name.length <= LONGEST_NAME && !isSentence && !/^\d/.test(name) && isName(name)
    ? name
    : '';
}

function namesOf(part: string): string[] {
  const [first = '', ...others] = part
    .split(BETWEEN_NAMES)
    .map((piece) => piece.trim())
    .filter(Boolean)
    .map(leadingName);
  if (!first) return [];
  // What follows a name may be a job or a place instead of another name.
  const end = others.findIndex(
    (name) => JOB.test(name) || !isCapitalised(name) || (!name.includes(' ') && first.includes(' ')),
  );
  return [first, ...(end < 0 ? others : others.slice(0, end))];
}

function partsOf(text: string, style: DateStyle): string[] {
  const dateless = findDates(text, style).reduceRight(
    (rest, { start, end }) => `${rest.slice(0, start)}|${rest.slice(end)}`,
    text,
  );
  return dateless
    .replace(/([:|]) ?\|/g, '$1')
    .split(PARTS)
    .map((part) => part.replace(/^[\s,;]+/, '').trim())
    .filter(Boolean);
}

/** The names in a text that is known to be a byline. */
export function namesInByline(text: string, style: DateStyle): string[] {
  const parts = partsOf(text, style);
  const led = parts.findIndex((part) => LEAD.test(part));
  return (
    parts
      .slice(Math.max(0, led))
      .map((part) => namesOf(part.replace(LEAD, '')))
      .find((names) => names.length > 0) ?? []
  );
}

/** The names in any line, if a word such as "by" introduces them. */
export function namesIntroduced(text: string, style: DateStyle): string[] {
  if (!HAS_LEAD.test(text)) return [];
  const part = partsOf(text, style).find((one) => TELLING_LEAD.test(one)) ?? '';
  const rest = part.replace(TELLING_LEAD, '');
  const names = namesOf(rest);
  const [first = ''] = names;
  // "By Monday the harbour…" and "Von Berlin nach Rom" are no bylines.
  const isAlone =
    rest.length < names.join(' and ').length + 4 || first.includes(' ') || /^\S+ (?:on|am|in|le) /.test(rest);
  return isAlone && (isCapitalised(first) || rest === first) && !(first.includes(' ') && !isCapitalised(first))
    ? names
    : [];
}

/** The names in a value that a page gives for programs to read, which is trusted more. */
export function namesStated(value: string, style: DateStyle): string[] {
  const text = value.replace(TELLING_LEAD, '').trim();
  if (text.length > LONGEST_STATED || !isName(text) || /^(?:https?:)?\/\//.test(text)) return [];
  const [first = '', ...others] = text.split(/,| og | et | och /).map((name) => name.trim());
  if (/\d{4}|[|·•]/.test(text)) return namesInByline(text, style);
  // "Roth, Anna" is one name.
  if (!first.includes(' ')) return [text];
  const end = others.findIndex(
    (name) => JOB.test(name) || name.split(' ').length > MOST_WORDS - 2 || !name.includes(' '),
  );
  return [first, ...(end < 0 ? others : others.slice(0, end))];
}
